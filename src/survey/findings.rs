//! Findings: defects with their evidence, from filing to a verified fix.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Support};
use super::{checks, fixes};
use crate::base::{Base, Tx};
use crate::model::survey::{Fix, Resolution, finding_state, regressions, resolutions, subsystem_status};
use crate::model::vocabulary::{FindingStatus, ResolutionState, Severity, SubsystemStatus};
use crate::model::{Change, Code, Draft, Entity, Error, Fields, Kind, Operation, Result, ids};

/// Where a call left a finding.
#[derive(Serialize)]
pub struct Outcome {
    pub finding_id: String,
    pub resolution_state: ResolutionState,
    pub provisional: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub regression: bool,
    pub evidence_ids: Vec<String>,
}

/// Whether the finding was made where the survey has not come far enough to vouch for it.
pub fn is_provisional(base: &Base, finding: &Fields) -> Result<bool> {
    let subsystem = base.store().entity(Kind::Subsystem, finding.str("subsystem_id"))?;
    Ok(subsystem
        .is_none_or(|subsystem| subsystem_status(&subsystem.fields).rung() < SubsystemStatus::Concerns))
}

fn write(tx: &Tx, entry: Entry, operation: Operation, change: Change) -> Result<Outcome> {
    let (finding_id, evidence_ids) = (change.id.clone(), entry.evidence_ids());
    entry.write(Draft::new(operation, change))?;
    let fields = checks::existing(tx, Kind::Finding, &finding_id)?.fields;
    let (resolution_state, provisional) = (finding_state(&fields), is_provisional(tx, &fields)?);
    Ok(Outcome {
        finding_id,
        resolution_state,
        provisional,
        regression: regressions(&fields) > 0,
        evidence_ids,
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct AddFinding {
    pub symptom: String,
    pub root_cause: String,
    pub severity: Severity,
    pub finding_id: Option<String>,
    pub subsystem_id: Option<String>,
    pub status: Option<FindingStatus>,
    pub business_context: Option<String>,
    #[serde(flatten)]
    pub support: Support,
}

pub fn add(tx: &Tx, input: &AddFinding) -> Result<Outcome> {
    checks::said(&[("symptom", &input.symptom), ("root_cause", &input.root_cause)])?;
    if input.status == Some(FindingStatus::Fixed) {
        return Err(Error::new(
            Code::InvalidTransition,
            "a finding cannot be filed as `fixed`",
            "File it with citations from before the fix (`ref_sha`), then call `update_finding_status`.",
        ));
    }
    let id = checks::given(&input.finding_id).map_or_else(|| ids::random_id("finding"), str::to_owned);
    checks::free_file_name(tx, Kind::Finding, "finding_id", &id)?;
    let subsystem_id = checks::subsystem(tx, &input.subsystem_id)?;
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_evidence("a finding")?;
    let change = Change::create(Kind::Finding, id)
        .set("symptom", input.symptom.trim())
        .set("root_cause", input.root_cause.trim())
        .set("severity", input.severity)
        .set("subsystem_id", subsystem_id)
        .set("business_context", checks::given(&input.business_context))
        .set("state", input.status.map_or(ResolutionState::Open, FindingStatus::state))
        .add("evidence_ids", entry.evidence_ids());
    let change = entry.signed(change);
    write(tx, entry, Operation::AddFinding, change)
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateFindingStatus {
    pub finding_id: String,
    pub resolution_note: String,
    pub status: Option<FindingStatus>,
    /// Omit while uncommitted
    pub fix_sha: Option<String>,
    /// `path[:lines|:symbol]`; default: the cited files
    pub fix_location: Option<String>,
    pub severity: Option<Severity>,
    pub subsystem_id: Option<String>,
    pub symptom: Option<String>,
    pub root_cause: Option<String>,
    /// Closes this one
    pub duplicate_of: Option<String>,
    #[serde(flatten)]
    pub support: Support,
}

/// Moves a finding to another state, corrects it, or both.
pub fn update(tx: &Tx, input: &UpdateFindingStatus) -> Result<Outcome> {
    checks::said(&[("resolution_note", &input.resolution_note)])?;
    let finding = checks::existing(tx, Kind::Finding, &input.finding_id)?;
    let original = checks::given(&input.duplicate_of).map(|id| original(tx, &finding, id)).transpose()?;
    let before = finding_state(&finding.fields);
    let state = match input.status {
        Some(status) => status.state(),
        None if original.is_some() => ResolutionState::RuledOut,
        None => before,
    };
    let (fix_sha, fix_location) = (checks::given(&input.fix_sha), checks::given(&input.fix_location));
    let is_fix = input.status == Some(FindingStatus::Fixed);
    if !is_fix && (fix_sha.is_some() || fix_location.is_some()) {
        let hint = "Call again with the status `fixed`, or without them.";
        return Err(Error::invalid(
            "`fix_sha` and `fix_location` describe a fix, and none is recorded",
            hint,
        ));
    }
    let mut entry = Entry::citing(tx, &input.support)?;
    if state == ResolutionState::RuledOut && before != state && original.is_none() {
        entry.require_new_evidence(&finding, "ruling a finding out")?;
    }
    let mut change = resolution(tx, &entry, &finding, state, &input.resolution_note);
    if is_fix {
        let (fix, places) = fixes::find(tx, &finding, fix_sha, fix_location)?;
        let ids: Result<Vec<String>> = places.iter().map(|place| Ok(entry.cite(place)?.id)).collect();
        change = change.stamp("fix", fix).stamp("fix_evidence_ids", ids?);
        change = change.stamp("verification_evidence_ids", None::<()>);
    }
    let change = change
        .set("severity", input.severity)
        .set("subsystem_id", checks::subsystem(tx, &input.subsystem_id)?)
        .set("duplicate_of", original);
    let change = checks::set_given(change, &[("symptom", &input.symptom), ("root_cause", &input.root_cause)]);
    write(tx, entry, Operation::UpdateFindingStatus, change)
}

/// The finding that `duplicate` repeats. It must carry the defect on, or both would vanish.
fn original(tx: &Tx, duplicate: &Entity, id: &str) -> Result<String> {
    let original = checks::existing(tx, Kind::Finding, id)?;
    let fact = if original.id == duplicate.id {
        format!("{id} cannot be a duplicate of itself")
    } else if finding_state(&original.fields) == ResolutionState::RuledOut {
        format!("{id} is ruled out, so it cannot take over {}", duplicate.id)
    } else {
        return Ok(original.id);
    };
    Err(Error::new(Code::InvalidTransition, fact, "Name another finding that stands in `duplicate_of`."))
}

#[derive(Deserialize, JsonSchema)]
pub struct VerifyFindingFix {
    pub finding_id: String,
    pub verification_note: String,
    #[serde(flatten)]
    pub support: Support,
}

pub fn verify(tx: &Tx, input: &VerifyFindingFix) -> Result<Outcome> {
    checks::said(&[("verification_note", &input.verification_note)])?;
    let finding = checks::existing(tx, Kind::Finding, &input.finding_id)?;
    let state = finding_state(&finding.fields);
    let Some(fix) = finding.fields.typed::<Fix>("fix").filter(|_| state.is_fixed()) else {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("the finding {} is `{state}`, with no fix to verify", finding.id),
            "Record the fix first: `update_finding_status` with the status `fixed`.",
        ));
    };
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_evidence("verifying a fix")?;
    fixes::require_in_evidence(tx, &entry, &fix)?;
    let change = resolution(tx, &entry, &finding, ResolutionState::VerifiedFixed, &input.verification_note)
        .stamp("verification_evidence_ids", entry.evidence_ids());
    write(tx, entry, Operation::VerifyFindingFix, change)
}

/// One step in a finding's life, on the entry's evidence. A step that keeps the state does not set
/// it, so that a correction on one branch does not contest a fix on another.
pub fn resolution(tx: &Tx, entry: &Entry, finding: &Entity, state: ResolutionState, note: &str) -> Change {
    let before = finding_state(&finding.fields);
    let is_defect = |state| matches!(state, ResolutionState::Open | ResolutionState::Accepted);
    let earlier = resolutions(&finding.fields).into_iter().rev().map(|step| step.state);
    let was_verified =
        earlier.take_while(|state| !is_defect(*state)).any(|state| state == ResolutionState::VerifiedFixed);
    let step = Resolution {
        state,
        note: note.trim().to_owned(),
        regression: is_defect(state) && was_verified,
        evidence_ids: entry.evidence_ids(),
        at: tx.at().to_owned(),
        by: tx.actor().to_owned(),
    };
    let mut change = Change::update(Kind::Finding, &finding.id).add("resolutions", [step]);
    if state != before {
        change = change.set("state", state);
    }
    if before == ResolutionState::RuledOut && state != before {
        change = change.clear("duplicate_of");
    }
    match state {
        _ if is_defect(state) => change.add("evidence_ids", entry.evidence_ids()),
        ResolutionState::RuledOut => change.add("closing_evidence_ids", entry.evidence_ids()),
        _ => change,
    }
}
