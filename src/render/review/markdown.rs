//! A review as a comment for a pull request, with what matters most first.

use std::fmt::Write;

use super::wording::{self, IN_DOUBT_REMEDY, REACCEPTED_ADVICE, STALE_DOCS_REMEDY, VIOLATED_REMEDY};
use crate::docs::StaleMention;
use crate::format::escape::{markdown_text, terminal};
use crate::knowledge::review::{
    EditedItem, ReacceptedItem, RetiredItem, Review, ReviewedItem, Unchecked, ViolatedItem,
};
use crate::model::offenders;

/// GitHub refuses a comment of more than 65,536 characters, so the lists share this many bytes. One takes
/// at most the second figure, and leaves each later one the third.
const COMMENT_BYTES: usize = 63_000;
const MOST_SECTION_BYTES: usize = 24_000;
const LEAST_SECTION_BYTES: usize = 3_000;

struct Section {
    heading: &'static str,
    advice: &'static str,
    bullets: Vec<String>,
}

pub fn write(review: &Review) -> String {
    let mut text = "# Fieldbook review\n\n".to_owned();
    let weakened = review.weakened_ids();
    if !weakened.is_empty() {
        let ids = markdown_text(&offenders(&weakened));
        let _ = write!(text, "**This diff retires, edits or reaccepts what is blocking:** {ids}.\n\n");
    }
    let _ = writeln!(text, "Files changed: {}. {}", review.files_changed, wording::counts(review));
    let sections = sections(review);
    for (index, Section { heading, advice, bullets }) in sections.iter().enumerate() {
        let _ = write!(text, "\n## {heading} ({})\n\n", bullets.len());
        let reserved = (sections.len() - index - 1) * LEAST_SECTION_BYTES;
        let end = (text.len() + MOST_SECTION_BYTES).min(COMMENT_BYTES - reserved);
        let mut left_out = 0;
        for bullet in bullets {
            if text.len() + bullet.len() > end { left_out += 1 } else { text.push_str(bullet) }
        }
        if left_out > 0 {
            let _ = writeln!(text, "- {left_out} more, which `--format json` lists");
        }
        if !advice.is_empty() {
            let _ = writeln!(text, "\n{advice}");
        }
    }
    text
}

/// Those that are not empty.
fn sections(review: &Review) -> Vec<Section> {
    let ids = |ids: &[String]| ids.iter().map(|id| format!("- {}\n", markdown_text(id))).collect();
    let all: [(_, _, Vec<String>); 11] = [
        ("Not checked", "", review.unchecked.iter().map(unchecked).collect()),
        ("Violated", VIOLATED_REMEDY, review.violated.iter().map(violated).collect()),
        ("Retired", "", review.retired.iter().map(retired).collect()),
        ("Edited", "", review.edited.iter().map(edited).collect()),
        ("Reaccepted", REACCEPTED_ADVICE, review.reaccepted.iter().map(reaccepted).collect()),
        ("In doubt", IN_DOUBT_REMEDY, review.in_doubt.iter().map(bullet).collect()),
        ("Stale in docs", STALE_DOCS_REMEDY, review.stale_docs.iter().map(stale_mention).collect()),
        ("Contested", "Choose a side with `fieldbook resolve`.", ids(&review.contested)),
        ("Not synced", "Run `fieldbook sync`, and commit what it writes.", ids(&review.unsynced)),
        ("Also touched", "", review.also_touched().map(bullet).collect()),
        ("Added", "", review.added.iter().map(bullet).collect()),
    ];
    let filled = all.into_iter().filter(|(.., bullets)| !bullets.is_empty());
    filled.map(|(heading, advice, bullets)| Section { heading, advice, bullets }).collect()
}

fn unchecked(Unchecked { problem, remedy, .. }: &Unchecked) -> String {
    format!("- {}. {}\n", markdown_text(problem), markdown_text(remedy))
}

fn stale_mention(stale: &StaleMention) -> String {
    format!(
        "- {}:{}: {}\n",
        markdown_text(&stale.file),
        stale.line,
        markdown_text(&wording::stale_mention(stale))
    )
}

fn bullet(item: &ReviewedItem) -> String {
    let (id, title) = (markdown_text(&item.id), markdown_text(&item.title));
    let mut text = format!("- **{id}** ({}): {title}\n", wording::kind(item));
    for citation in &item.citations {
        text += &detail(&wording::citation_line(citation), citation.drift.diff.as_deref());
    }
    text
}

fn violated(violated: &ViolatedItem) -> String {
    let checks = violated.checks.iter().map(|check| detail(&wording::violation(check), None));
    bullet(&violated.item) + &checks.collect::<String>()
}

fn retired(retired: &RetiredItem) -> String {
    bullet(&retired.item)
        + &wording::retirement(retired).iter().map(|line| detail(line, None)).collect::<String>()
}

fn edited(edited: &EditedItem) -> String {
    let reasons = edited.reasons.iter().map(|reason| detail(&wording::reason(reason), None));
    let changes = (edited.changes.iter())
        .map(|change| detail(wording::field_name(change), Some(&wording::field_diff(change))));
    bullet(&edited.item) + &reasons.chain(changes).collect::<String>()
}

fn reaccepted(reaccepted: &ReacceptedItem) -> String {
    let notes = reaccepted.notes.iter().map(|note| detail(&wording::acceptance(note), None));
    let code =
        reaccepted.code.iter().map(|code| detail(&wording::accepted_place(code), code.diff.as_deref()));
    bullet(&reaccepted.item) + &notes.chain(code).collect::<String>()
}

/// A line under a bullet, and a diff under that.
fn detail(line: &str, diff: Option<&str>) -> String {
    let mut text = format!("  - {}\n", markdown_text(line));
    if let Some(diff) = diff {
        let longest_run = diff.split(|c| c != '`').map(str::len).max().unwrap_or_default();
        let fence = "`".repeat(longest_run.max(2) + 1);
        let lines: String =
            terminal(diff).split_terminator(['\n', '\r']).map(|line| format!("    {line}\n")).collect();
        let _ = write!(text, "    {fence}diff\n{lines}    {fence}\n");
    }
    text
}
