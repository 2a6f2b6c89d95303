//! Steps that take each subsystem up the ladder of statuses, and that bring more code into the survey.

use serde_json::json;

use super::scope::Scope;
use crate::base::Snapshot;
use crate::knowledge::start::proposed_subsystems;
use crate::model::entities::Subsystem;
use crate::model::vocabulary::{Disposition, Severity, SubsystemStatus};
use crate::model::{Kind, Result};
use crate::store::Store;
use crate::store::survey::Filter;
use crate::survey::gates::Gates;
use crate::survey::next_step::{NextStep, citations, one_of};

/// The kind of a gate that was met when the subsystem passed it, and no longer is.
const LAPSED: &str = "lapsed-gate";

const ADVANCE: &str = "advance";

/// How many subsystems are proposed to a survey that has none, and to one that has.
const FIRST_PROPOSALS: usize = 10;
const LATER_PROPOSALS: usize = 3;

/// A deferred subsystem has steps only when it is asked about.
pub fn steps(scope: &Scope, gates: &Gates, subsystems: &[Subsystem]) -> Result<Vec<NextStep>> {
    let mut steps = Vec::new();
    for subsystem in subsystems {
        if subsystem.status != SubsystemStatus::Deferred || scope.only.is_some() {
            steps.extend(steps_of(scope.store(), gates, subsystem)?);
        }
    }
    // One reconciliation serves every subsystem that is already mapped.
    keep_first(&mut steps, |step| (step.kind, step.tool) == (LAPSED, "detect_changes"));
    Ok(steps)
}

pub fn lapsed(gates: &Gates, subsystem: &Subsystem) -> Result<Vec<NextStep>> {
    let mut steps = Vec::new();
    for rung in SubsystemStatus::ladder().filter(|rung| *rung <= subsystem.status.rung()) {
        steps.extend(
            gates.steps_to(subsystem, rung)?.into_iter().map(|step| NextStep { kind: LAPSED, ..step }),
        );
    }
    Ok(steps)
}

/// The gates that have lapsed, then each higher rung's unmet gates and the call that reaches it.
fn steps_of(store: &Store, gates: &Gates, subsystem: &Subsystem) -> Result<Vec<NextStep>> {
    let (id, mut steps) = (&subsystem.id, lapsed(gates, subsystem)?);
    for rung in SubsystemStatus::ladder().filter(|rung| *rung > subsystem.status.rung()) {
        let is_for_later_rung = steps.iter().any(|step| step.kind == ADVANCE);
        steps.extend(
            gates.steps_to(subsystem, rung)?.into_iter().map(|step| NextStep { is_for_later_rung, ..step }),
        );
        if rung >= subsystem.highest_rung() {
            let when = if steps.iter().any(|step| step.kind != LAPSED) { "then" } else { "now" };
            let (reason, call) =
                (format!("{id} can {when} become `{rung}`"), json!({"id": id, "status": rung}));
            let advance = NextStep::new(ADVANCE, reason, "update_subsystem_status", call).of(Some(id));
            steps.push(NextStep { is_for_later_rung, ..advance });
        }
    }
    // An empty ledger fails two gates, and one call mends both.
    keep_first(&mut steps, |step| step.tool == "add_files_to_scope");
    steps.extend(unfiled_bugs(store, id)?);
    // Only the last gate asks that the files were read, but all that is said of them should follow it.
    steps.sort_by_key(|step| match (step.kind, step.tool, step.gate) {
        (LAPSED, ..) | (_, "add_files_to_scope", Some(SubsystemStatus::Structural)) => 0,
        _ if step.arguments["status"] == SubsystemStatus::Scoping.as_str() => 0,
        (_, "update_file_classification", _) => 1,
        _ => 2,
    });
    Ok(steps)
}

fn keep_first(steps: &mut Vec<NextStep>, is_alike: impl Fn(&NextStep) -> bool) {
    let mut is_first = true;
    steps.retain(|step| !is_alike(step) || std::mem::take(&mut is_first));
}

/// A verdict is on no list of defects, so a bug that is only a verdict would be lost.
fn unfiled_bugs(store: &Store, id: &str) -> Result<Option<NextStep>> {
    let own = Filter { subsystem_id: Some(id), ..Filter::default() };
    if !store.survey_ids(Kind::Finding, own)?.is_empty() {
        return Ok(None);
    }
    let confirmed = Filter { state: Some(Disposition::ConfirmedBug.as_str()), ..own };
    let bugs = store.survey_ids(Kind::Disposition, confirmed)?;
    let call = |_: &str| {
        json!({
            "subsystem_id": id, "symptom": "<what goes wrong>", "root_cause": "<why>",
            "severity": one_of(Severity::WORDS), "citations": citations(),
        })
    };
    let what = "it has no finding, though these verdicts confirm a bug";
    Ok(NextStep::for_each("unfiled-bug", what, &bugs, "add_finding", call).map(|step| step.of(Some(id))))
}

/// The code that no subsystem has taken on.
pub fn unsurveyed(base: &Snapshot, gates: &Gates, has_no_subsystem: bool) -> Result<Vec<NextStep>> {
    let call = json!({"id": "<short-name>", "name": "<name>", "purpose": "<what it is for>"});
    if has_no_subsystem {
        let reason = "no subsystem has been named: choose a part of the code that has one job";
        let proposed = proposed_subsystems(base, "start", FIRST_PROPOSALS)?;
        return Ok(if proposed.is_empty() {
            vec![NextStep::new("start", reason, "upsert_subsystem", call)]
        } else {
            proposed
        });
    }
    let what = "files in no ledger, for a new subsystem or for `add_files_to_scope`";
    let unledgered =
        NextStep::for_each("unledgered", what, &gates.comparison()?.unledgered, "upsert_subsystem", |_| call);
    let Some(unledgered) = unledgered else { return Ok(Vec::new()) };
    Ok([proposed_subsystems(base, "proposed-subsystem", LATER_PROPOSALS)?, vec![unledgered]].concat())
}
