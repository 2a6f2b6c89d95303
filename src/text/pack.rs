//! A pack as markdown. Only its header depends on the clock or the machine.

use std::fmt;
use std::path::Path;

use serde_json::Value;

use super::escape::one_line;
use crate::model::record::Anchor;
use crate::model::served::{Stub, Whole};

pub struct Pack<'a> {
    pub root: &'a str,
    pub bundle: &'a Path,
    pub tokens: usize,
    pub budget: usize,
    pub at: String,
    pub whole: Vec<Whole>,
    pub stubs: Vec<Stub>,
    pub excluded: Vec<String>,
}

impl fmt::Display for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { root, bundle, tokens, budget, at, whole, stubs, excluded } = self;
        writeln!(f, "# KB Pack — {root}\nbundle: {}", bundle.display())?;
        writeln!(f, "budget: ~{tokens} of {budget} tokens, {} records", whole.len() + stubs.len())?;
        writeln!(f, "packed: {at}\n\n## Records ({})", whole.len())?;
        whole.iter().try_for_each(|whole| write!(f, "\n### {}", record(whole)))?;
        if !stubs.is_empty() {
            writeln!(f, "\n## Superseded ({})", stubs.len())?;
            stubs.iter().try_for_each(|old| writeln!(f, "{}", stub(old)))?;
        }
        if !excluded.is_empty() {
            writeln!(f, "\n## Excluded ({})", excluded.len())?;
            excluded.iter().try_for_each(|id| writeln!(f, "- {id}"))?;
        }
        Ok(())
    }
}

/// A record from the text of its heading to the end of its body.
pub(super) fn record(Whole { record, assessment }: &Whole) -> String {
    let title = record.title().map(|title| format!(" — {}", one_line(title))).unwrap_or_default();
    let mut text = format!("{}{title} [{}]\n", record.id, assessment.standing);
    let warnings: Vec<String> = assessment.warnings.iter().map(warning_label).collect();
    let anchors: Vec<String> = record.anchors().iter().map(Anchor::label).collect();
    for (name, list) in [("warnings", warnings.join("; ")), ("anchors", anchors.join(", "))] {
        if !list.is_empty() {
            text.push_str(&format!("{name}: {}\n", one_line(&list)));
        }
    }
    if !record.body().is_empty() {
        text.extend(["\n", record.body(), "\n"]);
    }
    text
}

pub(super) fn stub(Stub { concept_id, superseded_by, at, .. }: &Stub) -> String {
    let at = at.as_deref().map(|at| format!(" ({})", one_line(at))).unwrap_or_default();
    format!("- {concept_id} → {}{at}", heads(superseded_by))
}

pub(super) fn heads(ids: &[String]) -> String {
    if ids.is_empty() { "(no replacement)".to_owned() } else { ids.join(", ") }
}

/// A warning's kind, with the detail that a reader needs to act on it.
fn warning_label(warning: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let each = |key: &str, describe: &dyn Fn(&Value) -> String| {
        warning[key].as_array().into_iter().flatten().map(describe).collect::<Vec<_>>().join(", ")
    };
    let kind = text(&warning["kind"]);
    let detail = match kind.as_str() {
        "unsettled" => text(&warning["status"]),
        "stale" => format!("after {}", text(&warning["staleAfter"])),
        "contested" => each("sides", &|side| text(&side["event"])),
        "drifted" | "drift-unknown" => {
            each("citations", &|cited| format!("{} {}", text(&cited["id"]), text(&cited["drift"])))
        }
        _ => return kind,
    };
    format!("{kind} ({detail})")
}
