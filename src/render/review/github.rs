//! A review as annotations for GitHub Actions.

use std::fmt::Write;

use super::wording::{IN_DOUBT_REMEDY, citation_line};
use crate::format::escape::{one_line, terminal};
use crate::knowledge::review::{FailOn, Review};
use crate::model::cited::LineRange;

/// One workflow command for each problem: an error if it fails the check, otherwise a warning.
pub fn write(review: &Review) -> String {
    let level = |condition| if review.failed.contains(&condition) { "error" } else { "warning" };
    let mut text = String::new();
    for unchecked in &review.unchecked {
        let fails = unchecked.fails.iter().any(|condition| review.failed.contains(condition));
        let place = unchecked.location.as_ref().map(|at| place(&at.file_path, at.line_range) + ",");
        let _ = writeln!(
            text,
            "::{} {}title=Fieldbook could not check this::{}",
            if fails { "error" } else { "warning" },
            place.unwrap_or_default(),
            data(&format!("{}.\n{}", one_line(&unchecked.problem), one_line(&unchecked.remedy)))
        );
    }
    for item in &review.in_doubt {
        for citation in &item.citations {
            let lines = citation.drift.location.as_ref().and_then(|location| location.line_range);
            let place = place(&citation.place().file_path, lines);
            let title = property(&format!("{} {} needs another look", item.kind, item.id));
            let message = format!(
                "{}\n{}\n{}",
                one_line(&item.title),
                one_line(&citation_line(citation)),
                IN_DOUBT_REMEDY.replace("<id>", &item.id)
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
