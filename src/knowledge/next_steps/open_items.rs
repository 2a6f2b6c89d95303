//! Steps for the items that were opened and have no outcome yet.

use serde_json::json;

use super::scope::Scope;
use crate::model::entities::{CarriedFinding, Contradiction, Finding};
use crate::model::vocabulary::{CarriedOutcome, ContradictionResolution, ResolutionState};
use crate::model::{Kind, Result};
use crate::survey::next_step::{NextStep, citations, one_of};

/// Carried findings, contradictions, and fixes that nobody has verified.
pub fn unfinished(scope: &Scope) -> Result<Vec<NextStep>> {
    let mut steps = Vec::new();
    for carried in scope.list::<CarriedFinding>(Some("open"))? {
        let reason = format!("a finding of an earlier survey has no outcome: {}", carried.symptom);
        let call = json!({
            "carried_id": carried.id, "outcome": one_of(&CarriedOutcome::WORDS[..3]),
            "rationale": "<why>", "citations": citations(),
        });
        steps.push(NextStep::new("carried", reason, "record_carried_outcome", call));
    }
    for Contradiction { id, a, b, conflict_type, .. } in scope.list(Some("open"))? {
        let call = json!({
            "id": id, "resolution": one_of(ContradictionResolution::WORDS),
            "rationale": "<why>", "citations": citations(),
        });
        let reason = format!("{a} and {b} conflict: {conflict_type}");
        steps.push(NextStep::new("contradiction", reason, "resolve_contradiction", call));
    }
    for Finding { id, subsystem_id, .. } in
        scope.list(Some(ResolutionState::FixedPendingVerification.as_str()))?
    {
        let reason = format!("the fix of the finding {id} has not been verified");
        let call =
            json!({"finding_id": id, "verification_note": "<how you checked>", "citations": citations()});
        steps.push(
            NextStep::new("unverified-fix", reason, "verify_finding_fix", call).of(subsystem_id.as_deref()),
        );
    }
    Ok(steps)
}

/// The regressions that are not fixed again. One that is has its step in [`unfinished`].
pub fn regressions(scope: &Scope) -> Result<Vec<NextStep>> {
    let step = |Finding { id, subsystem_id, .. }| {
        let reason = format!("the finding {id} came back after its fix was verified: fix it again");
        let call = json!({"finding_id": id, "status": "fixed", "resolution_note": "<what was changed>"});
        NextStep::new("regression", reason, "update_finding_status", call).of(subsystem_id.as_deref())
    };
    let open = scope.list::<Finding>(Some(ResolutionState::Open.as_str()))?;
    Ok(open.into_iter().filter(Finding::is_regression).map(step).collect())
}

pub fn notes(scope: &Scope) -> Result<Option<NextStep>> {
    let notes = scope.store().survey_ids(Kind::Note, scope.filter(Some("open")))?;
    let call = |id: &str| json!({"id": id, "follow_up": "<what came of it>"});
    Ok(NextStep::for_each(
        "lead",
        "field notes that were not followed up",
        &notes,
        "resolve_field_note",
        call,
    ))
}
