//! What every format of a review says alike. It is plain text, which each format escapes.

use serde_json::Value;

use crate::code::unified_diff;
use crate::docs::StaleMention;
use crate::knowledge::review::{
    Acceptance, AcceptedCode, FieldChange, RetiredItem, Retirement, Review, ReviewedCitation, ReviewedItem,
    ViolatedCheck,
};
use crate::model::anchor::ANCHOR_DETAILS;
use crate::model::check::{CHECKS, Checks};
use crate::render::terminal::value;

pub const IN_DOUBT_REMEDY: &str = "If it still holds, run `fieldbook reanchor <id> --note \"<why>\"`. If not, supersede, invalidate or close it.";
pub const VIOLATED_REMEDY: &str =
    "Correct the code. If the statement no longer holds, supersede it or edit its checks.";
pub const REACCEPTED_ADVICE: &str =
    "This code changed, and no longer warns. Read whether the statement still holds.";
pub const STALE_DOCS_REMEDY: &str = "Correct the line, or exempt it with `<!-- fieldbook: ignore -->`.";

/// A diff cuts long lines, so prose is wrapped to this width first.
const PROSE_COLUMNS: usize = 100;

/// The lengths of the lists. Those that are seldom filled are named only when they are.
pub fn counts(review: &Review) -> String {
    let [touched, in_doubt, added] = [&review.touched, &review.in_doubt, &review.added].map(Vec::len);
    let rare = [
        ("violated", review.violated.len()),
        ("retired", review.retired.len()),
        ("edited", review.edited.len()),
        ("reaccepted", review.reaccepted.len()),
        ("stale in docs", review.stale_docs.len()),
    ];
    let rare: String = rare
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(name, count)| format!(", {name}: {count}"))
        .collect();
    format!("Knowledge touched: {touched}, in doubt: {in_doubt}, added: {added}{rare}.")
}

pub fn kind(item: &ReviewedItem) -> String {
    format!("{}{}", if item.blocking { "blocking " } else { "" }, item.kind)
}

pub fn citation_line(citation: &ReviewedCitation) -> String {
    let reason = citation.drift.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("{}: {}{reason}", citation.place(), citation.drift.state)
}

pub fn violation(ViolatedCheck { result, count_before }: &ViolatedCheck) -> String {
    match count_before.filter(|_| result.count.is_some()) {
        Some(before) if Some(before) == result.count => format!("{result} (as many before this diff)"),
        Some(before) => format!("{result} ({before} before this diff)"),
        None => result.to_string(),
    }
}

/// How it was retired and what replaces it, and then why.
pub fn retirement(retired: &RetiredItem) -> Vec<String> {
    let how = match retired.state {
        Retirement::Superseded => "Superseded",
        Retirement::Rejected => "Rejected",
        Retirement::Invalidated => "Invalidated",
        Retirement::RuledOut => "Ruled out",
        Retirement::Removed => "Removed from the base",
    };
    let replacement = |item: &ReviewedItem| match retired.state {
        Retirement::Superseded => format!("{how} by {} ({}): {}", item.id, kind(item), item.title),
        _ => format!("{how} in favour of {} ({}): {}", item.id, kind(item), item.title),
    };
    let alone = retired.replaced_by.is_empty().then(|| format!("{how}, and nothing replaces it."));
    retired
        .replaced_by
        .iter()
        .map(replacement)
        .chain(alone)
        .chain(retired.reason.as_deref().map(reason))
        .collect()
}

pub fn stale_mention(StaleMention { mention, suggestion, .. }: &StaleMention) -> String {
    suggestion.as_ref().map_or_else(|| format!("{mention} is gone"), |now| format!("{mention} is now {now}"))
}

pub fn reason(reason: &str) -> String {
    format!("Reason: {reason}")
}

pub fn acceptance(Acceptance { operation, by, note }: &Acceptance) -> String {
    match note {
        Some(note) => format!("{by} ran {operation}, with the note: {note}"),
        None => format!("{by} ran {operation}, with no note."),
    }
}

pub fn accepted_place(AcceptedCode { cited, location, .. }: &AcceptedCode) -> String {
    if cited.file_path == location.file_path {
        location.to_string()
    } else {
        format!("{location}, in place of {cited}")
    }
}

/// The name under which a write takes the field.
pub fn field_name(change: &FieldChange) -> &str {
    match change.field.as_str() {
        "description" => "why",
        ANCHOR_DETAILS => "anchors",
        other => other.trim_start_matches("strauss_").trim_start_matches("fieldbook_"),
    }
}

/// A field's value in words.
pub fn field_lines(field: &str, stored: &Value) -> Vec<String> {
    match stored {
        Value::Null => vec!["(none)".to_owned()],
        _ if field == CHECKS => Checks::read(stored).describe(),
        Value::String(text) => text.lines().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().map(value::line).collect(),
        other => vec![value::line(other)],
    }
}

/// The value before and after, as a diff without line numbers.
pub fn field_diff(FieldChange { field, before, after }: &FieldChange) -> String {
    let text = |stored: &Value| {
        let lines = field_lines(field, stored);
        lines.iter().flat_map(|line| textwrap::wrap(line, PROSE_COLUMNS)).collect::<Vec<_>>().join("\n")
    };
    let diff = unified_diff(&text(before), 1, &text(after), 1);
    if diff.is_empty() {
        // They differ only in what the wording above leaves out, such as white space at a line's end.
        return format!("-{:.500}\n+{:.500}\n", before.to_string(), after.to_string());
    }
    diff.lines().skip(1).flat_map(|line| [if line.starts_with("@@") { " …" } else { line }, "\n"]).collect()
}
