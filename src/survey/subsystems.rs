//! Subsystems, and the only two ways in which their status moves.

use schemars::JsonSchema;
use serde::Deserialize;

use super::entry::Entry;
use super::{checks, concerns, gates};
use crate::base::Tx;
use crate::model::survey::{scoped_id, subsystem_status};
use crate::model::vocabulary::{NarrativeSection, SubsystemStatus};
use crate::model::{Change, Code, Draft, Entity, Error, Kind, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct UpsertSubsystem {
    pub id: String,
    /// Needed when new
    pub name: Option<String>,
    pub scope: Option<String>,
    pub purpose: Option<String>,
    pub layer: Option<String>,
    /// Where to start reading
    pub jump_in_reading: Option<String>,
    /// 1 is first
    pub priority: Option<i64>,
    pub notes: Option<String>,
    pub ref_sha: Option<String>,
}

/// Gives the subsystem's status. The first subsystem seeds the checklist of concerns.
pub fn upsert(tx: &Tx, input: &UpsertSubsystem) -> Result<SubsystemStatus> {
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let present = tx.store().entity(Kind::Subsystem, &input.id)?;
    let mut change =
        checks::upsert(Kind::Subsystem, &input.id, present.as_ref()).set("priority", input.priority);
    if present.is_none() {
        checks::free_file_name(tx, Kind::Subsystem, "id", &input.id)?;
        checks::said(&[("name", checks::given(&input.name).unwrap_or_default())])?;
        concerns::seed(tx)?;
        change = change.set("status", SubsystemStatus::Unmapped);
    }
    let texts = [
        ("name", &input.name),
        ("scope", &input.scope),
        ("purpose", &input.purpose),
        ("layer", &input.layer),
        ("jump_in_reading", &input.jump_in_reading),
        ("notes", &input.notes),
    ];
    let change = checks::set_given(change, &texts).stamp("ref_sha", entry.revision());
    entry.write(Draft::new(Operation::UpsertSubsystem, change))?;
    Ok(present.map_or(SubsystemStatus::Unmapped, |present| subsystem_status(&present.fields)))
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateSubsystemStatus {
    pub id: String,
    pub status: SubsystemStatus,
    pub ref_sha: Option<String>,
}

/// Moves a subsystem up the ladder, or on or off it. Gives the status that it had.
pub fn advance(tx: &Tx, input: &UpdateSubsystemStatus) -> Result<SubsystemStatus> {
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let subsystem = checks::existing(tx, Kind::Subsystem, &input.id)?;
    let (from, to) = (subsystem_status(&subsystem.fields), input.status);
    if to != SubsystemStatus::Deferred && to < highest_rung(&subsystem) {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("{} has reached `{}`, and `{to}` is lower", subsystem.id, highest_rung(&subsystem)),
            "Only `reset_subsystem` goes down, and it takes a reason.",
        ));
    }
    if from != to {
        let change = moved(tx, &entry, &subsystem, to)?;
        entry.write(Draft::new(Operation::UpdateSubsystemStatus, change).target(to.as_str()))?;
    }
    Ok(from)
}

#[derive(Deserialize, JsonSchema)]
pub struct ResetSubsystem {
    pub id: String,
    pub to_status: SubsystemStatus,
    pub reason: String,
    pub ref_sha: Option<String>,
}

/// Moves a subsystem down, and erases nothing. Gives the status that it had.
pub fn reset(tx: &Tx, input: &ResetSubsystem) -> Result<SubsystemStatus> {
    checks::said(&[("reason", &input.reason)])?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let subsystem = checks::existing(tx, Kind::Subsystem, &input.id)?;
    let (from, to) = (subsystem_status(&subsystem.fields), input.to_status);
    if to == SubsystemStatus::Deferred || to == from || to > highest_rung(&subsystem) {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("{} is `{from}`, and `{to}` is not a step down", subsystem.id),
            "Give a lower `to_status`. To go up, or to defer it, call `update_subsystem_status`.",
        ));
    }
    let change = moved(tx, &entry, &subsystem, to)?;
    entry
        .write(Draft::new(Operation::ResetSubsystem, change).target(to.as_str()).note(input.reason.trim()))?;
    Ok(from)
}

/// The rung that it is on, or was on when it was deferred.
pub fn highest_rung(subsystem: &Entity) -> SubsystemStatus {
    match subsystem_status(&subsystem.fields) {
        SubsystemStatus::Deferred => {
            subsystem.fields.word("deferred_from").map_or(SubsystemStatus::Unmapped, SubsystemStatus::rung)
        }
        status => status,
    }
}

/// The one change that moves a status, so that no tool can miss a gate.
fn moved(tx: &Tx, entry: &Entry, subsystem: &Entity, to: SubsystemStatus) -> Result<Change> {
    let from = subsystem_status(&subsystem.fields);
    gates::check(tx, subsystem, from.rung(), to.rung())?;
    Ok(Change::update(Kind::Subsystem, &subsystem.id)
        .set("status", to)
        .stamp("deferred_from", (to == SubsystemStatus::Deferred).then_some(from))
        .stamp("ref_sha", entry.revision()))
}

#[derive(Deserialize, JsonSchema)]
pub struct RecordNarrative {
    pub subsystem_id: String,
    pub section: NarrativeSection,
    pub body: String,
    pub ref_sha: Option<String>,
}

/// Replaces one section of a subsystem's prose.
pub fn narrate(tx: &Tx, input: &RecordNarrative) -> Result<()> {
    checks::said(&[("body", &input.body)])?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let subsystem = checks::existing(tx, Kind::Subsystem, &input.subsystem_id)?;
    let id = scoped_id(&subsystem.id, input.section.as_str());
    let change = checks::upsert(Kind::Narrative, &id, tx.store().entity(Kind::Narrative, &id)?.as_ref())
        .set("subsystem_id", &subsystem.id)
        .set("section", input.section)
        .set("body", input.body.trim());
    let draft = Draft::new(Operation::RecordNarrative, entry.signed(change));
    entry.write(draft)
}
