//! A review as a comment for a pull request.

use std::fmt::Write;

use super::wording::{IN_DOUBT_REMEDY, citation_line};
use crate::format::escape::{markdown_text, terminal};
use crate::knowledge::review::{Review, ReviewedItem, Unchecked};

/// GitHub refuses a comment of more than 65,536 characters, so each list is cut at this many bytes.
const SECTION_BYTES: usize = 12_000;
const DOUBT_BYTES: usize = 24_000;
const UNCHECKED_BYTES: usize = 9_000;

pub fn write(review: &Review) -> String {
    let mut text = format!(
        "# Fieldbook review\n\nFiles changed: {}. Knowledge touched: {}, in doubt: {}, added: {}.\n",
        review.files_changed,
        review.touched.len(),
        review.in_doubt.len(),
        review.added.len()
    );
    let ids = |ids: &[String]| ids.iter().map(|id| format!("- {}\n", markdown_text(id))).collect();
    let unchecked = |unchecked: &Unchecked| {
        format!("- {}. {}\n", markdown_text(&unchecked.problem), markdown_text(&unchecked.remedy))
    };
    section(&mut text, "Not checked", "", review.unchecked.iter().map(unchecked).collect(), UNCHECKED_BYTES);
    section(
        &mut text,
        "In doubt",
        IN_DOUBT_REMEDY,
        review.in_doubt.iter().map(|one| bullet(one, true)).collect(),
        DOUBT_BYTES,
    );
    let sections = [
        ("Contested", "Choose a side with `fieldbook resolve`.", ids(&review.contested)),
        ("Not synced", "Run `fieldbook sync`, and commit what it writes.", ids(&review.unsynced)),
        ("Also touched", "", review.also_touched().map(|one| bullet(one, false)).collect()),
        ("Added", "", review.added.iter().map(|one| bullet(one, false)).collect()),
    ];
    for (heading, advice, bullets) in sections {
        section(
            &mut text,
            heading,
            advice,
            bullets,
            if advice.is_empty() { SECTION_BYTES } else { SECTION_BYTES / 4 },
        );
    }
    text
}

fn section(text: &mut String, heading: &str, advice: &str, bullets: Vec<String>, budget: usize) {
    if bullets.is_empty() {
        return;
    }
    let _ = write!(text, "\n## {heading} ({})\n\n", bullets.len());
    let end = text.len() + budget;
    for (shown, bullet) in bullets.iter().enumerate() {
        if text.len() + bullet.len() > end {
            let _ = writeln!(text, "- {} more, which `--format json` lists", bullets.len() - shown);
            break;
        }
        text.push_str(bullet);
    }
    if !advice.is_empty() {
        let _ = writeln!(text, "\n{advice}");
    }
}

fn bullet(item: &ReviewedItem, with_diffs: bool) -> String {
    let mut text =
        format!("- **{}** ({}): {}\n", markdown_text(&item.id), item.kind, markdown_text(&item.title));
    for citation in &item.citations {
        let _ = writeln!(text, "  - {}", markdown_text(&citation_line(citation)));
        if let Some(diff) = citation.drift.diff.as_ref().filter(|_| with_diffs) {
            let longest_run = diff.split(|c| c != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(longest_run.max(2) + 1);
            let lines: String =
                terminal(diff).split_terminator(['\n', '\r']).map(|line| format!("    {line}\n")).collect();
            let _ = write!(text, "    {fence}diff\n{lines}    {fence}\n");
        }
    }
    text
}
