//! A pack as markdown. Only its header depends on the clock or the machine.

use std::fmt;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::format::escape::{field, terminal};
use crate::format::record_body::{self, ANSWER};
use crate::knowledge::records::pack::Pack;
use crate::model::Warning;
use crate::model::record::{Anchor, RecordType, Standing};
use crate::model::served::{Stub, Whole};

impl fmt::Display for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { root, bundle, tokens, budget, at, whole, stubs, excluded } = self;
        writeln!(f, "# KB Pack — {}\nbundle: {}", field(root), bundle.display())?;
        writeln!(f, "budget: ~{tokens} of {budget} tokens, {} records", whole.len() + stubs.len())?;
        writeln!(f, "packed: {at}\n\n## Records ({})", whole.len())?;
        whole.iter().try_for_each(|whole| write!(f, "\n### {}", record(whole)))?;
        if !stubs.is_empty() {
            writeln!(f, "\n## Superseded ({})", stubs.len())?;
            stubs.iter().try_for_each(|old| writeln!(f, "{}", stub(old)))?;
        }
        if !excluded.is_empty() {
            writeln!(f, "\n## Excluded ({})", excluded.len())?;
            excluded.iter().try_for_each(|id| writeln!(f, "- {}", field(id)))?;
        }
        Ok(())
    }
}

/// A record from the text of its heading to the end of its body.
pub(super) fn record(Whole { record, assessment }: &Whole) -> String {
    let title = record.title().map(|title| format!(" — {}", field(title))).unwrap_or_default();
    let mut text = format!("{}{title} [{}]\n", field(&record.id), assessment.standing);
    let warnings: Vec<String> = assessment.warnings.iter().map(warning_label).collect();
    let anchors: Vec<String> = record.anchors().iter().map(Anchor::label).collect();
    for (name, list) in [("warnings", warnings.join("; ")), ("anchors", anchors.join(", "))] {
        if !list.is_empty() {
            text.push_str(&format!("{name}: {}\n", field(&list)));
        }
    }
    if !record.body().is_empty() {
        text.extend(["\n", &body(record.body()), "\n"]);
    }
    text
}

/// A body as it is, or as a block quote if any of it could pass for the text around it or hide that.
fn body(text: &str) -> String {
    let text = terminal(text).replace(['\u{2028}', '\u{2029}'], "\n");
    let makes_markup = |(event, span): (Event, Range<usize>)| match event {
        Event::Start(Tag::Heading { .. }) => !is_section_heading(&text[span]),
        Event::Html(_) => true,
        Event::InlineHtml(tag) => matches!(tag.as_bytes(), [b'<', b'h' | b'H', b'1'..=b'6', ..]),
        _ => false,
    };
    let needs_quote = text.lines().any(is_like_ours)
        || Parser::new(&text).into_offset_iter().any(makes_markup)
        || record_body::is_left_open(&text);
    if !needs_quote {
        return text;
    }
    text.lines()
        .map(|line| if line.is_empty() { ">".to_owned() } else { format!("> {line}") })
        .collect::<Vec<_>>()
        .join("\n")
}

fn is_section_heading(line: &str) -> bool {
    let mut known = RecordType::ALL.iter().flat_map(|record_type| record_type.sections()).chain(&[ANSWER]);
    line.trim_end().strip_prefix("## ").is_some_and(|heading| known.any(|known| *known == heading))
}

/// Whether a line has the form of a heading, a record's details, a stub or a line of an index.
fn is_like_ours(line: &str) -> bool {
    let start = line.trim_start_matches(|c: char| !c.is_ascii_graphic());
    let is_stub = start
        .strip_prefix("- ")
        .and_then(|rest| rest.split_once(" → "))
        .is_some_and(|(id, _)| id.contains(['.', '/']));
    (start.starts_with("##") && !is_section_heading(line))
        || ["warnings:", "anchors:", "bundle:"].iter().any(|label| start.starts_with(label))
        || is_stub
        || line.contains(" · ")
        || (line.contains('[')
            && Standing::ALL.iter().any(|standing| line.contains(&format!("[{standing}]"))))
}

pub(super) fn stub(Stub { concept_id, superseded_by, nothing_stands, at, .. }: &Stub) -> String {
    let at = at.as_deref().map(|at| format!(" ({})", field(at))).unwrap_or_default();
    format!("- {} → {}{at}", field(concept_id), heads(superseded_by, *nothing_stands))
}

pub(super) fn heads(ids: &[String], nothing_stands: bool) -> String {
    let remark = if nothing_stands { " (rejected, so nothing stands)" } else { "" };
    if ids.is_empty() { "(no replacement)".to_owned() } else { field(&ids.join(", ")) + remark }
}

/// A warning's kind, with the detail that a reader needs to act on it.
fn warning_label(warning: &Warning) -> String {
    let details: Vec<String> = match warning {
        Warning::Unsettled { status } => vec![status.to_string()],
        Warning::WouldSupersede { records: ids } | Warning::ReplacementProposed { by: ids } => ids.clone(),
        Warning::BrokenDependency { dependencies } => {
            dependencies.iter().map(|one| format!("{} {}", one.concept_id, one.state)).collect()
        }
        Warning::Stale { stale_after } => vec![format!("after {stale_after}")],
        Warning::Contested { sides } => sides.iter().map(|side| side.event.to_string()).collect(),
        Warning::Violated(result) | Warning::CheckUnknown(result) => vec![result.to_string()],
        Warning::Drifted { citations } | Warning::DriftUnknown { citations } => {
            citations.iter().map(|cited| format!("{} {}", cited.id, cited.drift)).collect()
        }
        _ => return warning.kind().to_owned(),
    };
    format!("{} ({})", warning.kind(), details.join(", "))
}
