//! An item's edits, before and after, and the changed code that was accepted for it.

use serde_json::{Value, json};

use crate::knowledge::amendments::Amendment;
use crate::knowledge::review::FieldChange;
use crate::model::{Item, Result};
use crate::render::review::{field_lines, field_name};
use crate::render::terminal::actor;
use crate::view::badges::{Badge, Tone};
use crate::view::code_view::CodeView;
use crate::view::content::Content;
use crate::view::differences;

/// A page shows this many of the newest.
const MOST_SHOWN: usize = 10;

/// `None` if there are none.
pub fn of(content: &Content, item: &Item) -> Result<Option<Value>> {
    let all = content.knowledge.amendments(item)?;
    let shown: Vec<Value> = all.iter().rev().take(MOST_SHOWN).map(view).collect();
    Ok((!all.is_empty()).then(|| json!({"total": all.len(), "shown": shown})))
}

fn view(Amendment { step, fields, accepted }: &Amendment) -> Value {
    let edited = Badge::new("edited", Tone::Info, "It said something else before.");
    let reaccepted = Badge::new("reaccepted", Tone::Info, "Its code changed, and it was said to hold still.");
    let badges = [(!fields.is_empty()).then_some(edited), (!accepted.is_empty()).then_some(reaccepted)];
    json!({
        "at": step.at,
        "by": actor(&step.by, step.on_behalf_of.as_deref()),
        "note": step.note,
        "badges": badges.into_iter().flatten().collect::<Vec<_>>(),
        "fields": fields.iter().map(field).collect::<Vec<_>>(),
        "code": accepted.iter().map(|(old, new)| CodeView::between(old, new)).collect::<Vec<_>>(),
    })
}

fn field(change: &FieldChange) -> Value {
    let [before, after] =
        [&change.before, &change.after].map(|value| field_lines(&change.field, value).join("\n"));
    json!({
        "name": field_name(change),
        "before": differences::spans(&before, &after),
        "after": differences::spans(&after, &before),
    })
}
