//! Subsystems, and the only two ways in which their status moves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, given};
use super::write::SurveyWrite;
use super::{concerns, gates};
use crate::base::Tx;
use crate::model::entities::Subsystem;
use crate::model::vocabulary::SubsystemStatus;
use crate::model::{Code, Draft, Edit, EntityType, Error, Id, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct UpsertSubsystem {
    pub id: Id<Subsystem>,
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

#[derive(Serialize, JsonSchema)]
pub struct SubsystemRecorded {
    pub id: Id<Subsystem>,
    pub status: SubsystemStatus,
}

/// The first subsystem seeds the checklist of concerns.
pub fn upsert(tx: &Tx, input: &UpsertSubsystem) -> Result<SubsystemRecorded> {
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let present = tx.store().get(&input.id)?;
    let mut change = Subsystem::upsert(&input.id, present.as_ref()).priority(input.priority);
    if present.is_none() {
        arguments::require_free_file_name(tx, "id", &input.id)?;
        arguments::require_texts(&[("name", given(&input.name).unwrap_or_default())])?;
        concerns::seed(tx)?;
        change = change.status(SubsystemStatus::Unmapped);
    }
    let change = change
        .name(given(&input.name))
        .scope(given(&input.scope))
        .purpose(given(&input.purpose))
        .layer(given(&input.layer))
        .jump_in_reading(given(&input.jump_in_reading))
        .notes(given(&input.notes))
        .ref_sha(write.revision());
    write.record(Draft::new(Operation::UpsertSubsystem, change))?;
    let status = present.map_or(SubsystemStatus::Unmapped, |present| present.status);
    Ok(SubsystemRecorded { id: input.id.clone(), status })
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateSubsystemStatus {
    pub id: Id<Subsystem>,
    pub status: SubsystemStatus,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct StatusChanged {
    pub id: Id<Subsystem>,
    pub status: SubsystemStatus,
    pub previous_status: SubsystemStatus,
}

/// Moves a subsystem up the ladder, or on or off it.
pub fn advance(tx: &Tx, input: &UpdateSubsystemStatus) -> Result<StatusChanged> {
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let subsystem = arguments::existing(tx, &input.id)?;
    let (from, to) = (subsystem.status, input.status);
    if to != SubsystemStatus::Deferred && to < subsystem.highest_rung() {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("{} has reached `{}`, and `{to}` is lower", subsystem.id, subsystem.highest_rung()),
            "Only `reset_subsystem` goes down, and it takes a reason.",
        ));
    }
    if from != to {
        let change = moved(tx, &write, &subsystem, to)?;
        write.record(Draft::new(Operation::UpdateSubsystemStatus, change).target(to.as_str()))?;
    }
    Ok(StatusChanged { id: input.id.clone(), status: to, previous_status: from })
}

#[derive(Deserialize, JsonSchema)]
pub struct ResetSubsystem {
    pub id: Id<Subsystem>,
    pub to_status: SubsystemStatus,
    pub reason: String,
    pub ref_sha: Option<String>,
}

/// Moves a subsystem down, and erases nothing.
pub fn reset(tx: &Tx, input: &ResetSubsystem) -> Result<StatusChanged> {
    arguments::require_texts(&[("reason", &input.reason)])?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let subsystem = arguments::existing(tx, &input.id)?;
    let (from, to) = (subsystem.status, input.to_status);
    if to == SubsystemStatus::Deferred || to == from || to > subsystem.highest_rung() {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("{} is `{from}`, and `{to}` is not a step down", subsystem.id),
            "Give a lower `to_status`. To go up, or to defer it, call `update_subsystem_status`.",
        ));
    }
    let change = moved(tx, &write, &subsystem, to)?;
    write.record(
        Draft::new(Operation::ResetSubsystem, change).target(to.as_str()).note(input.reason.trim()),
    )?;
    Ok(StatusChanged { id: input.id.clone(), status: to, previous_status: from })
}

/// The one change that moves a status, so that no tool can miss a gate.
fn moved(
    tx: &Tx,
    write: &SurveyWrite,
    subsystem: &Subsystem,
    to: SubsystemStatus,
) -> Result<Edit<Subsystem>> {
    let from = subsystem.status;
    gates::check(tx, subsystem, from.rung(), to.rung())?;
    Ok(Subsystem::update(&subsystem.id)
        .status(to)
        .deferred_from((to == SubsystemStatus::Deferred).then_some(from))
        .ref_sha(write.revision()))
}
