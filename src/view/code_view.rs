//! Cited code as it is shown: in its surroundings if it is still there, and as a diff if it has changed.

use serde::Serialize;

use super::badges::{Badge, Tone};
use super::content::Content;
use super::highlight;
use super::html::escape;
use super::rows::{Link, Row};
use crate::code::{Cited, Drift, DriftState, Language, LineRange};
use crate::knowledge::amendments::diff_between;
use crate::model::entities::{Evidence, SurveyEntity};
use crate::model::{Id, Item, Result};

/// How much of the code to show.
#[derive(Clone, Copy)]
pub struct Extent {
    context: usize,
    max_lines: usize,
}

impl Extent {
    /// On the page of something that rests on it.
    pub const BRIEF: Self = Self { context: 2, max_lines: 32 };
    /// On its own page.
    pub const FULL: Self = Self { context: 10, max_lines: 600 };
}

#[derive(Serialize)]
pub struct Line {
    gutter: String,
    role: &'static str,
    html: String,
}

#[derive(Serialize)]
pub struct CodeView {
    pub place: Link,
    pub badges: Vec<Badge>,
    pub note: Option<String>,
    remark: Option<String>,
    lines: Vec<Line>,
    omitted: usize,
}

impl CodeView {
    /// A citation with no code to show for it.
    pub fn bare(place: Link, remark: Option<String>) -> Self {
        Self { place, badges: vec![], note: None, remark, lines: vec![], omitted: 0 }
    }

    /// What changed from one citation to the one that took its place.
    pub fn between(old: &Cited, new: &Cited) -> Self {
        let place = Link { title: new.location().to_string(), href: None };
        let Some(diff) = diff_between(old, new) else {
            return Self::bare(place, Some("The code was not kept, so the change is not shown.".to_owned()));
        };
        let mut lines = diff_lines(&new.file_path, &diff);
        let omitted = lines.len().saturating_sub(Extent::BRIEF.max_lines);
        lines.truncate(Extent::BRIEF.max_lines);
        Self { lines, omitted, ..Self::bare(place, None) }
    }
}

impl Content<'_> {
    pub fn code_view(&self, cited: &Cited, drift: &Drift, extent: Extent) -> CodeView {
        let (was, state) = (cited.location(), drift.state);
        let place = drift.location.clone().unwrap_or_else(|| was.clone());
        let reason = drift.reason.as_deref().unwrap_or("it has no counterpart");
        let mut remark = match state {
            DriftState::Intact => None,
            DriftState::Moved => Some(format!("It was cited at {was}.")),
            DriftState::Reformatted => Some(format!("It was cited at {was}, in another layout.")),
            DriftState::Changed if drift.diff.is_some() => {
                Some(format!("What has changed since it was cited at {was}:"))
            }
            DriftState::Changed => Some(format!("It has changed since it was cited at {was}.")),
            DriftState::Ambiguous => {
                let places: Vec<String> = drift.candidates.iter().map(ToString::to_string).collect();
                Some(format!("It may now be any of {}. It is shown as it was cited.", places.join(", ")))
            }
            DriftState::Gone | DriftState::Unknown => {
                Some(format!("Shown as it was cited, because {reason}."))
            }
        };
        let mut lines = match &drift.diff {
            Some(diff) => diff_lines(&place.file_path, diff),
            None if drift.location.is_some() && state != DriftState::Ambiguous => {
                self.present_lines(&place.file_path, place.line_range, extent.context)
            }
            None => as_cited(cited),
        };
        if lines.is_empty() && state == DriftState::Intact {
            remark = Some("The file is not shown: it is empty, not text, or too large.".to_owned());
        }
        let omitted = lines.len().saturating_sub(extent.max_lines);
        lines.truncate(extent.max_lines);
        let place = Link { title: place.to_string(), href: None };
        CodeView { place, badges: vec![state.into()], note: None, remark, lines, omitted }
    }

    /// Evidence with its caption leading to its own page.
    pub fn evidence_view(&self, id: &Id<Evidence>, extent: Extent) -> Result<CodeView> {
        let (link, judged) = (self.link(&id.key()), self.knowledge.evidence(id)?);
        let (Some(Item::Survey(SurveyEntity::Evidence(evidence), _)), Some(cited)) =
            (self.item(&id.key()), &judged.cited)
        else {
            return Ok(CodeView::bare(link, Some("It is not in this checkout's log.".into())));
        };
        let mut view = self.code_view(cited, &judged.drift, extent);
        (view.place.href, view.note) = (link.href, evidence.note.clone());
        view.badges.splice(..0, evidence.kind.map(|kind| Badge::word(kind.word(), Tone::Plain)));
        Ok(view)
    }

    /// Evidence as links alone, marked only where the code is not as it was.
    pub fn citations<'i>(&self, ids: impl IntoIterator<Item = &'i Id<Evidence>>) -> Result<Vec<Row>> {
        let row = |id: &Id<Evidence>| {
            let (mut link, judged) = (self.link(&id.key()), self.knowledge.evidence(id)?);
            link.title = judged.place().map_or(link.title, |place| place.to_string());
            Ok(Row::new(id, link).badge(Some(judged.drift.state).filter(|state| !state.is_fresh())))
        };
        ids.into_iter().map(row).collect()
    }

    fn present_lines(&self, path: &str, cited: Option<LineRange>, context: usize) -> Vec<Line> {
        let (first, last) =
            cited.map_or((1, usize::MAX), |cited| (cited.start.saturating_sub(context), cited.end + context));
        let line = |(number, html): (usize, &String)| {
            let is_cited = cited.is_some_and(|cited| (cited.start..=cited.end).contains(&number));
            Line { gutter: number.to_string(), role: if is_cited { "cited" } else { "" }, html: html.clone() }
        };
        let source = self.source(path);
        (1..=last).zip(source.iter()).skip(first.saturating_sub(1)).map(line).collect()
    }
}

/// The text that was kept with the citation, if any was.
pub fn as_cited(cited: &Cited) -> Vec<Line> {
    let lines = cited.text.iter().flat_map(|text| highlight::lines(Language::of(&cited.file_path), text));
    let numbers = cited.line_range.map_or(1, |range| range.start)..;
    numbers.zip(lines).map(|(number, html)| Line { gutter: number.to_string(), role: "", html }).collect()
}

/// A unified diff, with each side highlighted as the code that it is.
fn diff_lines(path: &str, diff: &str) -> Vec<Line> {
    let [mut old, mut new] = ['-', '+'].map(|sign| {
        let side: Vec<&str> = diff.lines().filter_map(|line| line.strip_prefix([sign, ' '])).collect();
        highlight::lines(Language::of(path), &side.join("\n")).into_iter()
    });
    let mut number = 0;
    let mut lines = Vec::new();
    for text in diff.lines() {
        let (gutter, role, html) = match text.chars().next() {
            Some('-') => ("−".to_owned(), "removed", old.next()),
            Some('+') => (format!("+ {number}"), "added", new.next()),
            Some(' ') => (number.to_string(), "", old.next().and(new.next())),
            _ => {
                let start =
                    text.split_once(" +").and_then(|(_, new)| new.split(',').next()?.parse::<usize>().ok());
                number = start.unwrap_or(number);
                if lines.is_empty() {
                    continue;
                }
                (String::new(), "gap", Some(if start.is_some() { "⋯".to_owned() } else { escape(text) }))
            }
        };
        number += usize::from(text.starts_with(['+', ' ']));
        lines.push(Line { gutter, role, html: html.unwrap_or_default() });
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diff_is_numbered_by_the_present_lines_and_signed() {
        let lines = diff_lines("a.txt", "@@ -3,2 +7,2 @@\n a\n-<b>\n+c\n@@ -20,1 +24,1 @@\n+d\n");
        let shown: Vec<String> = lines.iter().map(|line| format!("{}|{}", line.gutter, line.html)).collect();
        assert_eq!(shown, ["7|a", "−|&lt;b&gt;", "+ 8|c", "|⋯", "+ 24|d"]);
    }
}
