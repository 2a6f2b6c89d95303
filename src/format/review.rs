//! A review as a comment for a pull request, and as annotations for GitHub Actions.

use std::fmt::Write;

use super::escape::{markdown_text, one_line, terminal};
use crate::model::cited::LineRange;
use crate::model::review::{FailOn, Knowledge, Review, Reviewed, Unchecked};

/// GitHub refuses a comment of more than 65,536 characters, so each list is cut at this many bytes.
const SECTION_BYTES: usize = 12_000;
const DOUBT_BYTES: usize = 24_000;
const UNCHECKED_BYTES: usize = 9_000;

const REMEDY: &str = "If it still holds, run `fieldbook reanchor <id> --note \"<why>\"`. If not, supersede, invalidate or close it.";

pub fn markdown(review: &Review) -> String {
    let mut text = format!(
        "# Fieldbook review\n\nFiles changed: {}. Knowledge touched: {}, in doubt: {}, added: {}.\n",
        review.files_changed,
        review.touched.len(),
        review.in_doubt.len(),
        review.added.len()
    );
    let is_in_doubt =
        |one: &&Knowledge| review.in_doubt.iter().any(|other| (other.kind, &other.id) == (one.kind, &one.id));
    let ids = |ids: &[String]| ids.iter().map(|id| format!("- {}\n", markdown_text(id))).collect();
    let gap =
        |gap: &Unchecked| format!("- {}. {}\n", markdown_text(&gap.problem), markdown_text(&gap.remedy));
    section(&mut text, "Not checked", "", review.unchecked.iter().map(gap).collect(), UNCHECKED_BYTES);
    section(
        &mut text,
        "In doubt",
        REMEDY,
        review.in_doubt.iter().map(|one| entry(one, true)).collect(),
        DOUBT_BYTES,
    );
    let sections = [
        ("Contested", "Choose a side with `fieldbook resolve`.", ids(&review.contested)),
        ("Not synced", "Run `fieldbook sync`, and commit what it writes.", ids(&review.unsynced)),
        (
            "Also touched",
            "",
            review.touched.iter().filter(|one| !is_in_doubt(one)).map(|one| entry(one, false)).collect(),
        ),
        ("Added", "", review.added.iter().map(|one| entry(one, false)).collect()),
    ];
    for (heading, advice, entries) in sections {
        section(
            &mut text,
            heading,
            advice,
            entries,
            if advice.is_empty() { SECTION_BYTES } else { SECTION_BYTES / 4 },
        );
    }
    text
}

fn section(text: &mut String, heading: &str, advice: &str, entries: Vec<String>, budget: usize) {
    if entries.is_empty() {
        return;
    }
    let _ = write!(text, "\n## {heading} ({})\n\n", entries.len());
    let end = text.len() + budget;
    for (shown, entry) in entries.iter().enumerate() {
        if text.len() + entry.len() > end {
            let _ = writeln!(text, "- {} more, which `--format json` lists", entries.len() - shown);
            break;
        }
        text.push_str(entry);
    }
    if !advice.is_empty() {
        let _ = writeln!(text, "\n{advice}");
    }
}

fn entry(knowledge: &Knowledge, with_diffs: bool) -> String {
    let mut text = format!(
        "- **{}** ({}): {}\n",
        markdown_text(&knowledge.id),
        knowledge.kind,
        markdown_text(&knowledge.title)
    );
    for citation in &knowledge.citations {
        let _ = writeln!(text, "  - {}", markdown_text(&finding(citation)));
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

fn finding(citation: &Reviewed) -> String {
    let reason = citation.drift.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("{}: {}{reason}", citation.place(), citation.drift.state)
}

/// One workflow command for each problem: an error if it fails the check, otherwise a warning.
pub fn annotations(review: &Review) -> String {
    let level = |condition| if review.failed.contains(&condition) { "error" } else { "warning" };
    let mut text = String::new();
    for gap in &review.unchecked {
        let fails = gap.fails.iter().any(|condition| review.failed.contains(condition));
        let place = gap.location.as_ref().map(|at| place(&at.file_path, at.line_range) + ",");
        let _ = writeln!(
            text,
            "::{} {}title=Fieldbook could not check this::{}",
            if fails { "error" } else { "warning" },
            place.unwrap_or_default(),
            data(&format!("{}.\n{}", one_line(&gap.problem), one_line(&gap.remedy)))
        );
    }
    for knowledge in &review.in_doubt {
        for citation in &knowledge.citations {
            let lines = citation.drift.location.as_ref().and_then(|location| location.line_range);
            let place = place(&citation.place().file_path, lines);
            let title = property(&format!("{} {} needs another look", knowledge.kind, knowledge.id));
            let message = format!(
                "{}\n{}\n{}",
                one_line(&knowledge.title),
                one_line(&finding(citation)),
                REMEDY.replace("<id>", &knowledge.id)
            );
            let _ = writeln!(text, "::{} {place},title={title}::{}", level(FailOn::Drifted), data(&message));
        }
    }
    for (condition, ids, problem) in [
        (FailOn::Contested, &review.contested, "is contested: choose a side with `fieldbook resolve`"),
        (FailOn::Unsynced, &review.unsynced, "differs between its file and the log: run `fieldbook sync`"),
    ] {
        for id in ids {
            let _ = writeln!(text, "::{} title=Fieldbook::{} {problem}.", level(condition), data(id));
        }
    }
    let [touched, in_doubt, added] = [&review.touched, &review.in_doubt, &review.added].map(Vec::len);
    let _ = writeln!(
        text,
        "::notice title=Fieldbook::Knowledge touched: {touched}, in doubt: {in_doubt}, added: {added}."
    );
    text
}

fn place(file: &str, lines: Option<LineRange>) -> String {
    let lines = lines.map(|lines| format!(",line={},endLine={}", lines.start, lines.end));
    format!("file={}{}", property(file), lines.unwrap_or_default())
}

fn data(text: &str) -> String {
    terminal(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Kind;
    use crate::model::cited::{Drift, DriftState, Location};

    fn hostile() -> Review {
        let cited = Location { file_path: "a,b:c.md".into(), line_range: Some(LineRange::new(2, 3)) };
        let drift = Drift {
            diff: Some("-```\n+<script>\r# x\n".into()),
            ..Drift::at(DriftState::Changed, cited.clone())
        };
        let citations = vec![Reviewed { id: "ev-1".into(), cited, drift }];
        let title = "100% <script> [x](y)\n::error::planted".into();
        Review {
            in_doubt: vec![Knowledge { kind: Kind::Claim, id: "c".into(), title, citations }],
            ..Review::default()
        }
    }

    #[test]
    fn text_from_the_base_starts_no_command_of_its_own() {
        let annotations = annotations(&hostile());
        assert_eq!(annotations.lines().count(), 2);
        assert!(annotations.starts_with(
            "::warning file=a%2Cb%3Ac.md,line=2,endLine=3,title=claim c needs another look::100%25 "
        ));
    }

    #[test]
    fn text_from_the_base_makes_no_markup() {
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&markdown(&hostile())));
        assert!(
            !html.contains("<script") && !html.contains("<a ") && html.matches("<h1").count() == 1,
            "{html}"
        );
        assert!(html.contains("<code class=\"language-diff\">-```\n+&lt;script&gt;"), "{html}");
    }

    #[test]
    fn a_long_review_fits_one_comment_and_counts_the_rest() {
        let many = vec![hostile().in_doubt.remove(0); 2000];
        let text = markdown(&Review { in_doubt: many.clone(), added: many, ..Review::default() });
        assert!(text.len() < 65_536 && text.contains("## In doubt (2000)") && text.contains(" more, which"));
    }
}
