//! Findings: defects with their evidence, from filing to a verified fix.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, given};
use super::fixes;
use super::write::{Support, SurveyWrite};
use crate::base::Tx;
use crate::model::entities::{Evidence, Finding, Remove, Resolution, Subsystem};
use crate::model::vocabulary::{FindingStatus, ResolutionState, Severity};
use crate::model::{Code, Draft, Edit, EntityType, Error, Id, Operation, Result, ids};

/// Where a call left a finding.
#[derive(Serialize, JsonSchema)]
pub struct FindingRecorded {
    pub finding_id: Id<Finding>,
    pub resolution_state: ResolutionState,
    /// It has no subsystem, or one below `concerns`.
    pub provisional: bool,
    /// A verified fix of it has been reopened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regression: bool,
    pub evidence_ids: Vec<Id<Evidence>>,
}

fn record(tx: &Tx, write: SurveyWrite, operation: Operation, edit: Edit<Finding>) -> Result<FindingRecorded> {
    let (id, evidence_ids) = (edit.id(), write.evidence_ids());
    write.record(Draft::new(operation, edit))?;
    let finding = arguments::existing(tx, &id)?;
    Ok(FindingRecorded {
        finding_id: id,
        resolution_state: finding.state,
        provisional: tx.store().is_provisional(&finding)?,
        regression: finding.regressions() > 0,
        evidence_ids,
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct AddFinding {
    pub symptom: String,
    pub root_cause: String,
    pub severity: Severity,
    pub finding_id: Option<Id<Finding>>,
    pub subsystem_id: Option<Id<Subsystem>>,
    pub status: Option<FindingStatus>,
    pub business_context: Option<String>,
    #[serde(flatten)]
    pub support: Support,
}

pub fn add(tx: &Tx, input: &AddFinding) -> Result<FindingRecorded> {
    arguments::require_texts(&[("symptom", &input.symptom), ("root_cause", &input.root_cause)])?;
    if input.status == Some(FindingStatus::Fixed) {
        return Err(Error::new(
            Code::InvalidTransition,
            "a finding cannot be filed as `fixed`",
            "File it with citations from before the fix (`ref_sha`), then call `update_finding_status`.",
        ));
    }
    let id = arguments::given_id(&input.finding_id).unwrap_or_else(|| Id::new(ids::random_id("finding")));
    arguments::require_free_file_name(tx, "finding_id", &id)?;
    let subsystem_id = arguments::optional_id(tx, &input.subsystem_id)?;
    let write = SurveyWrite::citing(tx, &input.support)?;
    write.require_evidence("a finding")?;
    let change = Finding::create(&id)
        .symptom(input.symptom.trim())
        .root_cause(input.root_cause.trim())
        .severity(input.severity)
        .subsystem_id(subsystem_id)
        .business_context(given(&input.business_context))
        .state(input.status.map_or(ResolutionState::Open, FindingStatus::state))
        .evidence_ids(write.evidence_ids());
    let change = write.signed(change);
    record(tx, write, Operation::AddFinding, change)
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateFindingStatus {
    pub finding_id: Id<Finding>,
    pub resolution_note: String,
    pub status: Option<FindingStatus>,
    /// Omit while uncommitted
    pub fix_sha: Option<String>,
    /// `path[:lines|:symbol]`; default: the cited files
    pub fix_location: Option<String>,
    pub severity: Option<Severity>,
    pub subsystem_id: Option<Id<Subsystem>>,
    pub symptom: Option<String>,
    pub root_cause: Option<String>,
    /// Closes this one
    pub duplicate_of: Option<Id<Finding>>,
    #[serde(flatten)]
    pub support: Support,
}

/// Moves a finding to another state, corrects it, or both.
pub fn update(tx: &Tx, input: &UpdateFindingStatus) -> Result<FindingRecorded> {
    arguments::require_texts(&[("resolution_note", &input.resolution_note)])?;
    let finding = arguments::existing(tx, &input.finding_id)?;
    let original =
        arguments::given_id(&input.duplicate_of).map(|id| original(tx, &finding, &id)).transpose()?;
    let before = finding.state;
    let state = match input.status {
        Some(status) => status.state(),
        None if original.is_some() => ResolutionState::RuledOut,
        None => before,
    };
    let (fix_sha, fix_location) = (given(&input.fix_sha), given(&input.fix_location));
    let is_fix = input.status == Some(FindingStatus::Fixed);
    if !is_fix && (fix_sha.is_some() || fix_location.is_some()) {
        let hint = "Call again with the status `fixed`, or without them.";
        return Err(Error::invalid(
            "`fix_sha` and `fix_location` describe a fix, and none is recorded",
            hint,
        ));
    }
    let mut write = SurveyWrite::citing(tx, &input.support)?;
    if state == ResolutionState::RuledOut && before != state && original.is_none() {
        write.require_new_evidence(&finding, "ruling a finding out")?;
    }
    let mut change = resolution(tx, &write, &finding, state, &input.resolution_note);
    if is_fix {
        let (fix, places) = fixes::find(tx, &finding, fix_sha, fix_location)?;
        let ids: Result<Vec<_>> = places.iter().map(|place| Ok(write.cite(place)?.id)).collect();
        change = change.fix(fix).fix_evidence_ids(ids?).verification_evidence_ids(Remove);
    }
    let change = change
        .severity(input.severity)
        .subsystem_id(arguments::optional_id(tx, &input.subsystem_id)?)
        .duplicate_of(original)
        .symptom(given(&input.symptom))
        .root_cause(given(&input.root_cause));
    record(tx, write, Operation::UpdateFindingStatus, change)
}

/// The finding that `duplicate` repeats. It must carry the defect on, or both would vanish.
fn original(tx: &Tx, duplicate: &Finding, id: &Id<Finding>) -> Result<Id<Finding>> {
    let original = arguments::existing(tx, id)?;
    let fact = if original.id == duplicate.id {
        format!("{id} cannot be a duplicate of itself")
    } else if original.state == ResolutionState::RuledOut {
        format!("{id} is ruled out, so it cannot take over {}", duplicate.id)
    } else {
        return Ok(original.id);
    };
    Err(Error::new(Code::InvalidTransition, fact, "Name another finding that stands in `duplicate_of`."))
}

#[derive(Deserialize, JsonSchema)]
pub struct VerifyFindingFix {
    pub finding_id: Id<Finding>,
    pub verification_note: String,
    #[serde(flatten)]
    pub support: Support,
}

pub fn verify(tx: &Tx, input: &VerifyFindingFix) -> Result<FindingRecorded> {
    arguments::require_texts(&[("verification_note", &input.verification_note)])?;
    let finding = arguments::existing(tx, &input.finding_id)?;
    let state = finding.state;
    let Some(fix) = finding.fix.as_ref().filter(|_| state.is_fixed()) else {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("the finding {} is `{state}`, with no fix to verify", finding.id),
            "Record the fix first: `update_finding_status` with the status `fixed`.",
        ));
    };
    let write = SurveyWrite::citing(tx, &input.support)?;
    write.require_evidence("verifying a fix")?;
    fixes::require_in_evidence(tx, &write, fix)?;
    let change = resolution(tx, &write, &finding, ResolutionState::VerifiedFixed, &input.verification_note)
        .verification_evidence_ids(write.evidence_ids());
    record(tx, write, Operation::VerifyFindingFix, change)
}

/// One step in a finding's life, on the write's evidence. A step that keeps the state does not set
/// it, so that a correction on one branch does not contest a fix on another.
pub fn resolution(
    tx: &Tx,
    write: &SurveyWrite,
    finding: &Finding,
    state: ResolutionState,
    note: &str,
) -> Edit<Finding> {
    let before = finding.state;
    let step = Resolution {
        state,
        note: note.trim().to_owned(),
        regression: state.reopens_verified_fix(&finding.resolutions),
        evidence_ids: write.evidence_ids(),
        at: tx.at().to_owned(),
        by: tx.actor().to_owned(),
    };
    let mut change = Finding::update(&finding.id).resolutions([step]);
    if state != before {
        change = change.state(state);
    }
    if before == ResolutionState::RuledOut && state != before {
        change = change.duplicate_of(Remove);
    }
    match state {
        _ if state.is_defect() => change.evidence_ids(write.evidence_ids()),
        ResolutionState::RuledOut => change.closing_evidence_ids(write.evidence_ids()),
        _ => change,
    }
}
