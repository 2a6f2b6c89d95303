//! Steps for the checks that are violated or cannot be evaluated.

use serde_json::json;

use super::scope::Scope;
use crate::model::check::{CheckResult, CheckState};
use crate::model::{Item, Result};
use crate::survey::next_step::{NextStep, citations};

pub fn steps(scope: &Scope) -> Result<Vec<NextStep>> {
    let knowledge = scope.knowledge;
    let ledger = scope.only.as_ref().map(|id| scope.store().ledger_of(id)).transpose()?;
    let mut items = Vec::new();
    for (key, checks) in scope.store().live_checks()? {
        let covers_subsystem = ledger.as_ref().is_none_or(|rows| {
            checks.readable().any(|check| check.covers_any(rows.iter().map(|row| row.file_path.as_str())))
        });
        items.extend(if covers_subsystem { knowledge.item(&key)? } else { scope.item(&key)? });
    }
    items.sort_by_cached_key(Item::importance);
    knowledge.prepare_checks(items.iter().map(Item::checks));
    let steps_of =
        |item| knowledge.check_results(item).into_iter().filter_map(move |result| step(item, &result));
    Ok(items.iter().flat_map(steps_of).collect())
}

fn step(item: &Item, result: &CheckResult) -> Option<NextStep> {
    let key = item.key();
    let (kind, reason) = match result.state {
        CheckState::Holds => return None,
        CheckState::Violated => (
            "violated",
            format!(
                "{key} is violated ({result}): correct the code, or make this call if the statement has to change"
            ),
        ),
        CheckState::Unknown => (
            "check-unknown",
            format!(
                "a check of {key} cannot be evaluated: {result}. {}",
                result.hint.as_deref().unwrap_or_default()
            ),
        ),
    };
    let checks = ["<the checks that hold now>"];
    let step = match item {
        Item::Record(record) => {
            let call =
                json!({"conceptId": record.id, "input": {"checks": checks}, "reason": "<why it changes>"});
            NextStep::new(kind, reason, "kb_edit", call)
        }
        Item::Survey(..) => {
            let call = json!({
                "predecessor_claim_id": item.id(), "statement": "<what holds now>", "rationale": "<what changed>",
                "citations": citations(), "checks": checks,
            });
            NextStep::new(kind, reason, "supersede_claim", call)
        }
    };
    Some(step.of(item.subsystem_id()))
}
