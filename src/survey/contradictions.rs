//! Two claims or findings that cannot both be right. Both warn until evidence settles it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::entry::{Entry, Support};
use super::{checks, claims, findings};
use crate::base::Tx;
use crate::model::survey::{claim_state, finding_state};
use crate::model::vocabulary::{ClaimState, ContradictionResolution, ResolutionState};
use crate::model::{Change, Code, Draft, Entity, Error, Key, Kind, Operation, Result, ids};

#[derive(Deserialize, JsonSchema)]
pub struct AddContradiction {
    pub a: String,
    pub b: String,
    pub conflict_type: String,
    pub ref_sha: Option<String>,
}

/// Gives the contradiction's id.
pub fn add(tx: &Tx, input: &AddContradiction) -> Result<String> {
    checks::said(&[("conflict_type", &input.conflict_type)])?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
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
    let id = ids::random_id("conflict");
    let change = Change::create(Kind::Contradiction, &id)
        .set("a", a.id)
        .set("a_kind", a.kind)
        .set("b", b.id)
        .set("b_kind", b.kind)
        .set("conflict_type", input.conflict_type.trim());
    let draft = Draft::new(Operation::AddContradiction, entry.signed(change));
    entry.write(draft).map(|()| id)
}

/// The claim or finding that an id names. `claim:<id>` and `finding:<id>` say which.
fn party(tx: &Tx, name: &str) -> Result<Key> {
    let mut found = Vec::new();
    for kind in [Kind::Finding, Kind::Claim] {
        let id = name.strip_prefix(&format!("{kind}:")).unwrap_or(name);
        found.extend(tx.store().entity(kind, id)?.map(|_| Key::new(kind, id)));
    }
    match <[Key; 1]>::try_from(found) {
        Ok([key]) => Ok(key),
        Err(found) if found.is_empty() => Err(Error::new(
            Code::NotFound,
            format!("there is no claim or finding {name:?}"),
            "`get_survey` with the kind `claims` or `findings` lists them.",
        )),
        Err(_) => Err(Error::invalid(
            format!("{name:?} names both a claim and a finding"),
            format!("Write `claim:{name}` or `finding:{name}`."),
        )),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ResolveContradiction {
    pub id: String,
    pub resolution: ContradictionResolution,
    pub rationale: String,
    #[serde(flatten)]
    pub support: Support,
}

/// Settles a contradiction. Gives the id of the side that this closed, if any.
pub fn resolve(tx: &Tx, input: &ResolveContradiction) -> Result<Option<String>> {
    checks::said(&[("rationale", &input.rationale)])?;
    let conflict = checks::existing(tx, Kind::Contradiction, &input.id)?;
    if let Some(earlier) = conflict.fields.text("resolution") {
        let fact = format!("the contradiction {} is already settled as `{earlier}`", conflict.id);
        return Err(Error::new(Code::InvalidTransition, fact, "Raise it anew with `add_contradiction`."));
    }
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_evidence("settling a contradiction")?;
    let closing = match input.resolution {
        ContradictionResolution::ASupersedesB => defeat(tx, &entry, &conflict, ["a", "b"], &input.rationale)?,
        ContradictionResolution::BSupersedesA => defeat(tx, &entry, &conflict, ["b", "a"], &input.rationale)?,
        ContradictionResolution::ScopeDistinction => None,
    };
    let closed = closing.as_ref().map(|change| change.id.clone());
    let change = Change::update(Kind::Contradiction, conflict.id)
        .set("resolution", input.resolution)
        .stamp("rationale", input.rationale.trim())
        .add("evidence_ids", entry.evidence_ids());
    entry.write(Draft::new(Operation::ResolveContradiction, change).with(closing)).map(|()| closed)
}

/// The change that closes the losing side, unless it is closed already.
fn defeat(tx: &Tx, entry: &Entry, conflict: &Entity, sides: [&str; 2], why: &str) -> Result<Option<Change>> {
    let standing = |side: &str| -> Result<Option<(Kind, Entity)>> {
        let kind = conflict.fields.typed(&format!("{side}_kind")).unwrap_or(Kind::Finding);
        let entity = checks::existing(tx, kind, conflict.fields.str(side))?;
        let stands = match kind {
            Kind::Claim => claim_state(&entity.fields) == ClaimState::Current,
            _ => finding_state(&entity.fields) != ResolutionState::RuledOut,
        };
        Ok(stands.then_some((kind, entity)))
    };
    let Some((kind, loser)) = standing(sides[1])? else { return Ok(None) };
    let Some((winner_kind, winner)) = standing(sides[0])? else {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("{} no longer stands, so it cannot close {}", conflict.fields.str(sides[0]), loser.id),
            "Settle it the other way, or as a `scope-distinction`.",
        ));
    };
    Ok(Some(match kind {
        Kind::Claim => claims::closing(entry, &loser, ClaimState::Superseded, why)
            .add("superseded_by", (winner_kind == Kind::Claim).then_some(winner.id)),
        _ => findings::resolution(tx, entry, &loser, ResolutionState::RuledOut, why),
    }))
}
