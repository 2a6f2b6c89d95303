//! Two records, claims or findings that cannot both be right. Both warn until it is settled.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::write::{Support, SurveyWrite};
use super::{arguments, claims, findings};
use crate::base::Tx;
use crate::model::entities::{Claim, Contradiction, Finding, SurveyItem};
use crate::model::record::{STATUS, Status};
use crate::model::vocabulary::{ClaimState, ContradictionResolution, ResolutionState};
use crate::model::{Change, Code, Draft, EntityType, Error, Id, Key, Kind, Operation, Result, ids};
use crate::records::{change, lookup};

#[derive(Deserialize, JsonSchema)]
pub struct AddContradiction {
    pub a: String,
    pub b: String,
    pub conflict_type: String,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ContradictionAdded {
    pub id: Id<Contradiction>,
}

pub fn add(tx: &Tx, input: &AddContradiction) -> Result<ContradictionAdded> {
    arguments::require_texts(&[("conflict_type", &input.conflict_type)])?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let (a, b) = match (party(tx, input.a.trim()), party(tx, input.b.trim())) {
        (Ok(a), Ok(b)) if a != b => (a, b),
        (a, b) => {
            Error::gather(a.err().into_iter().chain(b.err()).collect())?;
            return Err(Error::invalid("`a` and `b` are the same", "Name the two that conflict."));
        }
    };
    let of_b = tx.store().open_contradictions(b.kind, &b.id)?;
    if let Some(open) = tx.store().open_contradictions(a.kind, &a.id)?.iter().find(|id| of_b.contains(id)) {
        let fact = format!("the contradiction {open} between {} and {} is already open", a.id, b.id);
        return Err(Error::new(Code::IdTaken, fact, "Settle it with `resolve_contradiction`."));
    }
    // A release that does not know this operation says so, where it would take the record for a finding.
    let has_record = [a.kind, b.kind].contains(&Kind::Record);
    let operation = if has_record { Operation::AddRecordContradiction } else { Operation::AddContradiction };
    let id = Id::new(ids::random_id("conflict"));
    let change = Contradiction::create(&id)
        .a(a.id)
        .a_kind(a.kind)
        .b(b.id)
        .b_kind(b.kind)
        .conflict_type(input.conflict_type.trim());
    write.record_signed(operation, change).map(|()| ContradictionAdded { id })
}

/// The record, claim or finding that an id names. `<kind>:<id>` says which.
fn party(tx: &Tx, name: &str) -> Result<Key> {
    let mut found = Vec::new();
    for kind in [Kind::Claim, Kind::Finding, Kind::Record] {
        let id = name.strip_prefix(&format!("{kind}:")).unwrap_or(name);
        let exists = match kind {
            // A claim or a finding keeps its name, whatever record has the same.
            Kind::Record => found.is_empty() && tx.store().has_record(id)?,
            _ => tx.store().entity(kind, id)?.is_some(),
        };
        found.extend(exists.then(|| Key::new(kind, id)));
    }
    match <[Key; 1]>::try_from(found) {
        Ok([key]) => Ok(key),
        Err(found) if found.is_empty() => Err(Error::new(
            Code::NotFound,
            format!("there is no record, claim or finding {name:?}"),
            "`search` finds its id.",
        )),
        Err(_) => Err(Error::invalid(
            format!("{name:?} names both a claim and a finding"),
            format!("Write `claim:{name}` or `finding:{name}`."),
        )),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ResolveContradiction {
    pub id: Id<Contradiction>,
    pub resolution: ContradictionResolution,
    pub rationale: String,
    #[serde(flatten)]
    pub support: Support,
}

#[derive(Serialize, JsonSchema)]
pub struct ContradictionResolved {
    pub id: Id<Contradiction>,
    /// The record, claim or finding that this closed.
    pub closed: Option<String>,
}

pub fn resolve(tx: &Tx, input: &ResolveContradiction) -> Result<ContradictionResolved> {
    arguments::require_texts(&[("rationale", &input.rationale)])?;
    let conflict = arguments::existing(tx, &input.id)?;
    if let Some(earlier) = conflict.resolution {
        let fact = format!("the contradiction {} is already settled as `{earlier}`", conflict.id);
        return Err(Error::new(Code::InvalidTransition, fact, "Raise it anew with `add_contradiction`."));
    }
    let write = SurveyWrite::citing(tx, &input.support)?;
    let [a, b] = conflict.parties();
    // A record needs no evidence to be written or replaced, and the code may not say which of two is meant.
    if (a.kind, b.kind) != (Kind::Record, Kind::Record) {
        write.require_evidence("settling a contradiction")?;
    }
    let closing = match input.resolution {
        ContradictionResolution::ASupersedesB => close_loser(tx, &write, &a, &b, &input.rationale)?,
        ContradictionResolution::BSupersedesA => close_loser(tx, &write, &b, &a, &input.rationale)?,
        ContradictionResolution::ScopeDistinction => Vec::new(),
    };
    let closed = closing.first().map(|change| change.id.clone());
    let change = Contradiction::update(&conflict.id)
        .resolution(input.resolution)
        .rationale(input.rationale.trim())
        .evidence_ids(write.evidence_ids());
    write.record(Draft::new(Operation::ResolveContradiction, change).with(closing))?;
    Ok(ContradictionResolved { id: input.id.clone(), closed })
}

/// One side of a contradiction.
enum Party {
    Record,
    Claim(Claim),
    Finding(Finding),
}

/// The side, unless it is closed or ruled out.
fn standing_party(tx: &Tx, key: &Key) -> Result<Option<Party>> {
    if key.kind == Kind::Record {
        return Ok(lookup::record(tx.store(), &key.id)?.standing().is_live().then_some(Party::Record));
    }
    if key.kind == Kind::Claim {
        let claim: Claim = arguments::existing(tx, &Id::new(&key.id))?;
        return Ok((!claim.is_closed()).then_some(Party::Claim(claim)));
    }
    let finding: Finding = arguments::existing(tx, &Id::new(&key.id))?;
    Ok((finding.state != ResolutionState::RuledOut).then_some(Party::Finding(finding)))
}

/// The changes that close the losing side, its own first. None if it is closed already.
fn close_loser(tx: &Tx, write: &SurveyWrite, winner: &Key, loser: &Key, why: &str) -> Result<Vec<Change>> {
    let Some(losing) = standing_party(tx, loser)? else { return Ok(Vec::new()) };
    let successor = match standing_party(tx, winner)? {
        Some(Party::Claim(claim)) => Some(claim.id),
        Some(Party::Finding(_) | Party::Record) => None,
        None => {
            return Err(Error::new(
                Code::InvalidTransition,
                format!("{} no longer stands, so it cannot close {}", winner.id, loser.id),
                "Settle it the other way, or as a `scope-distinction`.",
            ));
        }
    };
    Ok(vec![match losing {
        Party::Record if winner.kind == Kind::Record => {
            return change::supersession(tx, &loser.id, &winner.id);
        }
        Party::Record => Change::update(Kind::Record, &loser.id).set(STATUS, Status::Rejected),
        Party::Claim(claim) => {
            claims::closing(write, &claim, ClaimState::Superseded, why).superseded_by(successor).into()
        }
        Party::Finding(finding) => {
            findings::resolution(tx, write, &finding, ResolutionState::RuledOut, why).into()
        }
    }])
}
