//! Steps for what two branches left in disagreement.

use serde_json::{Value, json};

use super::scope::Scope;
use crate::model::{Key, Kind, Result, Side};
use crate::search::opening;
use crate::survey::next_step::{NextStep, citations};

pub fn steps(scope: &Scope) -> Result<Vec<NextStep>> {
    let mut steps = Vec::new();
    for key in scope.store().contested()? {
        let Some(item) = scope.item(&key)? else { continue };
        let sides: Vec<String> = item.sides().iter().map(summary).collect();
        let reason = format!(
            "two branches disagree about {key} (`kb_show` gives each side in full): {}",
            sides.join("; ")
        );
        let call = json!({"conceptId": key.to_string(), "side": "<the event that is right>"});
        steps.push(NextStep::new("contested", reason, "kb_resolve", call).of(item.subsystem_id()));
    }
    for claim_key in scope.store().forked_claim_keys()? {
        let claims = scope.store().current_claims_with_key(&claim_key)?;
        let first = Key::new(Kind::Claim, claims.first().map_or("", String::as_str));
        let Some(claim) = scope.item(&first)? else { continue };
        let what = format!("a merge left several claims current for the key {claim_key}");
        let call = |_: &str| json!({"claim_id": "<the one that is wrong>", "reason": "<why>", "citations": citations()});
        let step = NextStep::for_each("forked-key", &what, &claims, "invalidate_claim", call);
        steps.extend(step.map(|step| step.of(claim.subsystem_id())));
    }
    Ok(steps)
}

/// Gives only the start of each value, since a body can be of any length.
fn summary(side: &Side) -> String {
    let field = |(key, value): (&String, &Value)| match value {
        Value::Null => format!("no {}", Side::field_name(key)),
        Value::String(text) => format!("{} {}", Side::field_name(key), json!(opening(text))),
        other => format!("{} {}", Side::field_name(key), opening(&other.to_string())),
    };
    format!("{} has {}", side.event, side.values.iter().map(field).collect::<Vec<_>>().join(" and "))
}
