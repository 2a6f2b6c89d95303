//! Claims: statements about the code that rest on evidence. One is current for each key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks;
use super::entry::{Entry, Support};
use crate::base::Tx;
use crate::model::survey::claim_state;
use crate::model::vocabulary::{ClaimState, EpistemicKind};
use crate::model::{Change, Code, Draft, Entity, Error, Kind, Operation, Result, ids};

/// The claim that a call recorded.
#[derive(Serialize)]
pub struct Recorded {
    pub claim_id: String,
    pub claim_key: String,
    pub subsystem_id: Option<String>,
    pub evidence_ids: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddClaim {
    pub statement: String,
    pub epistemic_kind: EpistemicKind,
    pub claim_id: Option<String>,
    /// `<subsystem>/<topic>`
    pub claim_key: Option<String>,
    pub subsystem_id: Option<String>,
    pub subject_type: Option<String>,
    pub subject_id: Option<String>,
    #[serde(flatten)]
    pub support: Support,
}

pub fn add(tx: &Tx, input: &AddClaim) -> Result<Recorded> {
    checks::said(&[("statement", &input.statement)])?;
    let claim_id = free_id(tx, &input.claim_id)?;
    let claim_key =
        checks::label("claim_key", checks::given(&input.claim_key).unwrap_or(&claim_id))?.to_owned();
    if let Some(holder) = tx.store().current_claims_with_key(&claim_key)?.first() {
        return Err(Error::new(
            Code::IdTaken,
            format!("the claim {holder} is current for the key {claim_key:?}"),
            format!(
                "Replace it with `supersede_claim` and the `predecessor_claim_id` {holder}, or use another key."
            ),
        ));
    }
    let subsystem_id = match (checks::subsystem(tx, &input.subsystem_id)?, claim_key.split_once('/')) {
        (None, Some((prefix, _))) => {
            tx.store().entity(Kind::Subsystem, prefix)?.map(|subsystem| subsystem.id)
        }
        (named, _) => named,
    };
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_evidence("a claim")?;
    let claim = Recorded { claim_id, claim_key, subsystem_id, evidence_ids: entry.evidence_ids() };
    let change = creation(&entry, &claim, &input.statement).set("epistemic_kind", input.epistemic_kind);
    let subject = [("subject_type", &input.subject_type), ("subject_id", &input.subject_id)];
    entry.write(Draft::new(Operation::AddClaim, checks::set_given(change, &subject))).map(|()| claim)
}

#[derive(Deserialize, JsonSchema)]
pub struct SupersedeClaim {
    pub predecessor_claim_id: String,
    pub statement: String,
    pub rationale: String,
    pub claim_id: Option<String>,
    #[schemars(with = "Option<String>")]
    pub epistemic_kind: Option<EpistemicKind>,
    #[serde(flatten)]
    pub support: Support,
}

/// Closes a claim and records its successor, which takes over its key, subsystem and subject.
pub fn supersede(tx: &Tx, input: &SupersedeClaim) -> Result<Recorded> {
    checks::said(&[("statement", &input.statement), ("rationale", &input.rationale)])?;
    let old = current(tx, &input.predecessor_claim_id)?;
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_new_evidence(&old, "superseding a claim")?;
    let claim = Recorded {
        claim_id: free_id(tx, &input.claim_id)?,
        claim_key: old.fields.text("claim_key").unwrap_or(&old.id).to_owned(),
        subsystem_id: old.fields.text("subsystem_id").map(str::to_owned),
        evidence_ids: entry.evidence_ids(),
    };
    let successor = creation(&entry, &claim, &input.statement)
        .set("epistemic_kind", input.epistemic_kind.or(old.fields.word("epistemic_kind")))
        .set("subject_type", old.fields.text("subject_type"))
        .set("subject_id", old.fields.text("subject_id"))
        .set("supersedes", &old.id);
    let closed = closing(&entry, &old, ClaimState::Superseded, &input.rationale)
        .add("superseded_by", [&claim.claim_id]);
    let draft = Draft::new(Operation::SupersedeClaim, closed).with([successor]).target(&claim.claim_id);
    entry.write(draft.note(input.rationale.trim())).map(|()| claim)
}

#[derive(Deserialize, JsonSchema)]
pub struct InvalidateClaim {
    pub claim_id: String,
    pub reason: String,
    #[serde(flatten)]
    pub support: Support,
}

pub fn invalidate(tx: &Tx, input: &InvalidateClaim) -> Result<()> {
    checks::said(&[("reason", &input.reason)])?;
    let claim = current(tx, &input.claim_id)?;
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_new_evidence(&claim, "invalidating a claim")?;
    let closed = closing(&entry, &claim, ClaimState::Invalidated, &input.reason);
    entry.write(Draft::new(Operation::InvalidateClaim, closed).note(input.reason.trim()))
}

/// The claim with this id, which must still stand.
pub fn current(tx: &Tx, id: &str) -> Result<Entity> {
    let claim = checks::existing(tx, Kind::Claim, id)?;
    let state = claim_state(&claim.fields);
    if state == ClaimState::Current {
        return Ok(claim);
    }
    let hint = match tx.store().current_claims_with_key(claim.fields.str("claim_key"))?.first() {
        Some(heir) => format!("The current claim for its key is {heir}."),
        None => "Its key has no current claim: `add_claim` records one.".to_owned(),
    };
    Err(Error::new(Code::InvalidTransition, format!("the claim {} is already {state}", claim.id), hint))
}

/// Ends a claim, on the entry's evidence.
pub fn closing(entry: &Entry, claim: &Entity, state: ClaimState, reason: &str) -> Change {
    Change::update(Kind::Claim, &claim.id)
        .set("state", state)
        .stamp("closed_reason", reason.trim())
        .add("closing_evidence_ids", entry.evidence_ids())
}

fn creation(entry: &Entry, claim: &Recorded, statement: &str) -> Change {
    let change = Change::create(Kind::Claim, &claim.claim_id)
        .set("claim_key", &claim.claim_key)
        .set("statement", statement.trim())
        .set("subsystem_id", &claim.subsystem_id)
        .set("state", ClaimState::Current)
        .add("evidence_ids", &claim.evidence_ids);
    entry.signed(change)
}

fn free_id(tx: &Tx, wanted: &Option<String>) -> Result<String> {
    let Some(id) = checks::given(wanted) else { return Ok(ids::random_id("claim")) };
    match tx.store().entity(Kind::Claim, checks::label("claim_id", id)?)? {
        None => Ok(id.to_owned()),
        Some(_) => Err(Error::new(
            Code::IdTaken,
            format!("there is already a claim {id:?}"),
            "Leave `claim_id` out to get a new one. `supersede_claim` replaces a claim.",
        )),
    }
}
