//! A review as annotations for GitHub Actions.

use std::fmt::Write;

use super::wording::{self, IN_DOUBT_REMEDY, REACCEPTED_ADVICE, STALE_DOCS_REMEDY, VIOLATED_REMEDY};
use crate::format::escape::{one_line, terminal};
use crate::knowledge::review::{FailOn, Review, ReviewedItem};
use crate::model::cited::{LineRange, Location};

/// One workflow command for each problem: an error if it fails the check, otherwise a warning.
pub fn write(review: &Review) -> String {
    let mut out = Annotations { review, text: String::new() };
    for unchecked in &review.unchecked {
        let lines = [format!("{}.", unchecked.problem), unchecked.remedy.clone()];
        out.add(
            out.level(unchecked.fails),
            unchecked.location.as_ref(),
            "Fieldbook could not check this",
            &as_text(lines),
        );
    }
    out.violated();
    out.revised();
    for item in &review.in_doubt {
        for citation in &item.citations {
            // The old lines of code that is gone would point at something else.
            let line_range = citation.drift.location.as_ref().and_then(|location| location.line_range);
            let place = Location { line_range, ..citation.place().clone() };
            let lines = [wording::citation_line(citation), IN_DOUBT_REMEDY.replace("<id>", &item.id)];
            out.add_about(
                out.level(&[FailOn::Drifted]),
                Some(&place),
                item,
                "needs another look",
                &as_text(lines),
            );
        }
    }
    for stale in &review.stale_docs {
        let place = Location {
            file_path: stale.file.clone(),
            line_range: Some(LineRange::new(stale.line, stale.line)),
        };
        let message = as_text([wording::stale_mention(stale), STALE_DOCS_REMEDY.to_owned()]);
        out.add(out.level(&[FailOn::StaleDocs]), Some(&place), "This line is stale", &message);
    }
    for (condition, ids, problem) in [
        (FailOn::Contested, &review.contested, "is contested: choose a side with `fieldbook resolve`"),
        (FailOn::Unsynced, &review.unsynced, "differs between its file and the log: run `fieldbook sync`"),
    ] {
        ids.iter()
            .for_each(|id| out.add(out.level(&[condition]), None, "Fieldbook", &format!("{id} {problem}.")));
    }
    out.add("notice", None, "Fieldbook", &wording::counts(review));
    out.text
}

struct Annotations<'a> {
    review: &'a Review,
    text: String,
}

impl Annotations<'_> {
    fn violated(&mut self) {
        let level = self.level(&[FailOn::Violated]);
        for violated in &self.review.violated {
            for check in &violated.checks {
                let message = as_text([wording::violation(check), VIOLATED_REMEDY.to_owned()]);
                let places = &check.result.places;
                for place in places.iter().map(Some).chain(places.is_empty().then_some(None)) {
                    self.add_about(level, place, &violated.item, "is violated", &message);
                }
            }
        }
    }

    /// What is not blocking is only a notice.
    fn revised(&mut self) {
        let weakened = self.level(&[FailOn::Weakened]);
        let level = |item: &ReviewedItem| if item.blocking { weakened } else { "notice" };
        let file =
            |path: &Option<String>| path.clone().map(|file_path| Location { file_path, line_range: None });
        for retired in &self.review.retired {
            let (item, message) = (&retired.item, as_text(wording::retirement(retired)));
            self.add_about(level(item), file(&retired.file_path).as_ref(), item, "is retired", &message);
        }
        for edited in &self.review.edited {
            let reasons = edited.reasons.iter().map(|reason| as_text([wording::reason(reason)]) + "\n");
            let changes = (edited.changes.iter())
                .map(|change| format!("{}:\n{}", wording::field_name(change), wording::field_diff(change)));
            let (item, message) = (&edited.item, reasons.chain(changes).collect::<String>());
            self.add_about(
                level(item),
                file(&edited.file_path).as_ref(),
                item,
                "is edited",
                message.trim_end(),
            );
        }
        for reaccepted in &self.review.reaccepted {
            let notes = as_text(
                reaccepted.notes.iter().map(wording::acceptance).chain([REACCEPTED_ADVICE.to_owned()]),
            );
            for code in &reaccepted.code {
                let (item, message) =
                    (&reaccepted.item, format!("{notes}\n{}", code.diff.as_deref().unwrap_or_default()));
                self.add_about(level(item), Some(&code.location), item, "is reaccepted", message.trim_end());
            }
        }
    }

    fn level(&self, conditions: &[FailOn]) -> &'static str {
        if conditions.iter().any(|condition| self.review.failed.contains(condition)) {
            "error"
        } else {
            "warning"
        }
    }

    fn add_about(
        &mut self,
        level: &str,
        place: Option<&Location>,
        item: &ReviewedItem,
        verb: &str,
        message: &str,
    ) {
        let title = format!("{} {} {verb}", wording::kind(item), item.id);
        self.add(level, place, &title, &format!("{}\n{message}", one_line(&item.title)));
    }

    fn add(&mut self, level: &str, place: Option<&Location>, title: &str, message: &str) {
        let _ = write!(self.text, "::{level} ");
        if let Some(Location { file_path, line_range }) = place {
            let lines = line_range.map(|lines| format!("line={},endLine={},", lines.start, lines.end));
            let _ = write!(self.text, "file={},{}", property(file_path), lines.unwrap_or_default());
        }
        let _ = writeln!(self.text, "title={}::{}", property(title), data(message));
    }
}

fn as_text(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| one_line(&line).into_owned()).collect::<Vec<_>>().join("\n")
}

fn data(text: &str) -> String {
    terminal(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
