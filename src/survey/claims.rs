//! Claims: statements about the code that rest on evidence. One is current for each key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, given};
use super::write::{Support, SurveyWrite};
use crate::base::Tx;
use crate::model::check::Check;
use crate::model::entities::{Claim, Evidence, Subsystem, SurveyItem};
use crate::model::vocabulary::{ClaimState, EpistemicKind};
use crate::model::{Code, Draft, Edit, EntityType, Error, Id, Operation, Result, ids};

/// The claim that a call recorded.
#[derive(Serialize, JsonSchema)]
pub struct ClaimRecorded {
    pub claim_id: Id<Claim>,
    pub claim_key: String,
    pub subsystem_id: Option<Id<Subsystem>>,
    pub evidence_ids: Vec<Id<Evidence>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddClaim {
    pub statement: String,
    pub epistemic_kind: EpistemicKind,
    pub claim_id: Option<Id<Claim>>,
    /// `<subsystem>/<topic>`
    pub claim_key: Option<String>,
    pub subsystem_id: Option<Id<Subsystem>>,
    pub subject_type: Option<String>,
    pub subject_id: Option<String>,
    /// Counts that must hold, now and later
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(flatten)]
    pub support: Support,
}

pub fn add(tx: &Tx, input: &AddClaim) -> Result<ClaimRecorded> {
    arguments::require_texts(&[("statement", &input.statement)])?;
    let claim_id = free_id(tx, &input.claim_id)?;
    let claim_key = arguments::label("claim_key", given(&input.claim_key).unwrap_or(&claim_id))?.to_owned();
    if let Some(holder) = tx.store().current_claims_with_key(&claim_key)?.first() {
        return Err(Error::new(
            Code::IdTaken,
            format!("the claim {holder} is current for the key {claim_key:?}"),
            format!(
                "Replace it with `supersede_claim` and the `predecessor_claim_id` {holder}, or use another key."
            ),
        ));
    }
    let subsystem_id = match (arguments::optional_id(tx, &input.subsystem_id)?, claim_key.split_once('/')) {
        (None, Some((prefix, _))) => {
            tx.store().get::<Subsystem>(&Id::new(prefix))?.map(|subsystem| subsystem.id)
        }
        (named, _) => named,
    };
    let write = SurveyWrite::citing(tx, &input.support)?;
    write.require_evidence("a claim")?;
    tx.checker().require(&input.checks)?;
    let claim = ClaimRecorded { claim_id, claim_key, subsystem_id, evidence_ids: write.evidence_ids() };
    let edit = creation(&write, &claim, &input.statement, &input.checks)
        .epistemic_kind(input.epistemic_kind)
        .subject_type(given(&input.subject_type))
        .subject_id(given(&input.subject_id));
    write.record(Draft::new(Operation::AddClaim, edit)).map(|()| claim)
}

#[derive(Deserialize, JsonSchema)]
pub struct SupersedeClaim {
    pub predecessor_claim_id: Id<Claim>,
    pub statement: String,
    pub rationale: String,
    pub claim_id: Option<Id<Claim>>,
    #[schemars(with = "Option<String>")]
    pub epistemic_kind: Option<EpistemicKind>,
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(flatten)]
    pub support: Support,
}

/// Closes a claim and records its successor, which takes over its key, subsystem and subject.
pub fn supersede(tx: &Tx, input: &SupersedeClaim) -> Result<ClaimRecorded> {
    arguments::require_texts(&[("statement", &input.statement), ("rationale", &input.rationale)])?;
    let old = current(tx, &input.predecessor_claim_id)?;
    let write = SurveyWrite::citing(tx, &input.support)?;
    write.require_new_evidence(&old, "superseding a claim")?;
    tx.checker().require(&input.checks)?;
    if input.checks.is_empty() && !old.checks.is_empty() {
        tx.note(format!("The checks of {} end with it, and its successor has none.", old.id));
    }
    let claim = ClaimRecorded {
        claim_id: free_id(tx, &input.claim_id)?,
        claim_key: old.key().to_owned(),
        subsystem_id: old.subsystem_id.clone(),
        evidence_ids: write.evidence_ids(),
    };
    let successor = creation(&write, &claim, &input.statement, &input.checks)
        .epistemic_kind(input.epistemic_kind.or(old.epistemic_kind))
        .subject_type(&old.subject_type)
        .subject_id(&old.subject_id)
        .supersedes(&old.id);
    let closed =
        closing(&write, &old, ClaimState::Superseded, &input.rationale).superseded_by([&claim.claim_id]);
    let draft =
        Draft::new(Operation::SupersedeClaim, closed).with([successor]).target(claim.claim_id.as_str());
    write.record(draft.note(input.rationale.trim())).map(|()| claim)
}

#[derive(Deserialize, JsonSchema)]
pub struct InvalidateClaim {
    pub claim_id: Id<Claim>,
    pub reason: String,
    /// A current claim that replaces it
    pub duplicate_of: Option<Id<Claim>>,
    #[serde(flatten)]
    pub support: Support,
}

#[derive(Serialize, JsonSchema)]
pub struct ClaimInvalidated {
    pub claim_id: Id<Claim>,
}

pub fn invalidate(tx: &Tx, input: &InvalidateClaim) -> Result<ClaimInvalidated> {
    arguments::require_texts(&[("reason", &input.reason)])?;
    let claim = current(tx, &input.claim_id)?;
    let write = SurveyWrite::citing(tx, &input.support)?;
    let closed = match arguments::given_id(&input.duplicate_of) {
        Some(id) if id == claim.id => {
            let fact = format!("{id} cannot be a duplicate of itself");
            return Err(Error::new(
                Code::InvalidTransition,
                fact,
                "Name another current claim in `duplicate_of`.",
            ));
        }
        // The other claim's evidence carries the statement on.
        Some(id) => closing(&write, &claim, ClaimState::Superseded, &input.reason)
            .superseded_by([&current(tx, &id)?.id]),
        None => {
            write.require_new_evidence(&claim, "invalidating a claim")?;
            closing(&write, &claim, ClaimState::Invalidated, &input.reason)
        }
    };
    write.record(Draft::new(Operation::InvalidateClaim, closed).note(input.reason.trim()))?;
    Ok(ClaimInvalidated { claim_id: input.claim_id.clone() })
}

/// The claim with this id, which must still stand.
pub fn current(tx: &Tx, id: &Id<Claim>) -> Result<Claim> {
    let claim = arguments::existing(tx, id)?;
    if !claim.is_closed() {
        return Ok(claim);
    }
    let hint = match tx.store().current_claims_with_key(claim.key())?.first() {
        Some(successor) => format!("The current claim for its key is {successor}."),
        None => "Its key has no current claim: `add_claim` records one.".to_owned(),
    };
    Err(Error::new(
        Code::InvalidTransition,
        format!("the claim {} is already {}", claim.id, claim.state),
        hint,
    ))
}

/// Ends a claim, on the write's evidence.
pub fn closing(write: &SurveyWrite, claim: &Claim, state: ClaimState, reason: &str) -> Edit<Claim> {
    Claim::update(&claim.id)
        .state(state)
        .closed_reason(reason.trim())
        .closing_evidence_ids(write.evidence_ids())
}

fn creation(write: &SurveyWrite, claim: &ClaimRecorded, statement: &str, checks: &[Check]) -> Edit<Claim> {
    let edit = Claim::create(&claim.claim_id)
        .claim_key(&claim.claim_key)
        .statement(statement.trim())
        .subsystem_id(&claim.subsystem_id)
        .checks(Some(checks).filter(|checks| !checks.is_empty()))
        .state(ClaimState::Current)
        .evidence_ids(&claim.evidence_ids);
    write.signed(edit)
}

fn free_id(tx: &Tx, wanted: &Option<Id<Claim>>) -> Result<Id<Claim>> {
    let Some(id) = arguments::given_id(wanted) else { return Ok(Id::new(ids::random_id("claim"))) };
    arguments::label("claim_id", &id)?;
    match tx.store().get(&id)? {
        None => Ok(id),
        Some(_) => Err(Error::new(
            Code::IdTaken,
            format!("there is already a claim {id:?}"),
            "Leave `claim_id` out to get a new one. `supersede_claim` replaces a claim.",
        )),
    }
}
