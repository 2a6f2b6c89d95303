//! The layouts of what a search found, and of one hit in full.

use super::next_steps::CommandLine;
use super::style::{BOLD, DIM, NAME, PLAIN};
use super::{Printer, Span, counted, dim, inline, name, plain, records, span, survey_items, warnings, word};
use crate::knowledge::by_id::{Shown, ShownItem};
use crate::knowledge::matches::SearchHit;
use crate::knowledge::records::query::FoundRecord;
use crate::knowledge::similar::Similar;
use crate::render::{ListItem, Output, Page};

impl ListItem for FoundRecord {
    fn terminal(found: &[Self], out: &mut Printer) {
        if found.is_empty() {
            out.paragraph([plain("No record matches. `fieldbook catalog` lists them all.")]);
        }
        for Self { concept_id, title, description, assessment, .. } in found {
            let (title, description) = (title.as_deref(), description.as_deref());
            records::card(out, concept_id, assessment.standing, title, description, &assessment.warnings);
        }
    }
}

impl Output for Page<SearchHit> {
    fn terminal(&self, out: &mut Printer) {
        for hit in &self.items {
            let head = [name(&hit.id), dim(hit.kind.as_str()), word(hit.standing.as_str())];
            out.card(head.into_iter().chain(origin(hit.partial, hit.base.as_deref())), |out| {
                let title = hit.title.as_deref().unwrap_or_default();
                out.paragraph([inline(BOLD, title)]);
                out.paragraph([inline(PLAIN, if hit.snippet == title { "" } else { &hit.snippet })]);
                warnings::write(out, &hit.warnings);
            });
        }
        if self.total == 0 {
            out.paragraph([plain("Nothing matches.")]);
        } else if self.items.len() < self.total {
            out.paragraph([dim(format!("{} of {}", self.items.len(), counted(self.total, "hit")))]);
        }
    }
}

impl Output for Shown {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph(origin(false, self.base.as_deref()));
        match &self.item {
            ShownItem::Record(record) => record.terminal(out),
            ShownItem::Survey { listed, .. } => survey_items::whole(out, listed),
        }
    }
}

/// Marks an item that has only some of the words, and one from a pinned base.
pub(super) fn origin(is_partial: bool, base: Option<&str>) -> impl Iterator<Item = Span> {
    let partial = is_partial.then(|| dim("partial match"));
    partial.into_iter().chain(base.map(|base| inline(DIM, format!("from {base}"))))
}

/// The items that a write may repeat, each with the command that settles it.
pub fn similar(out: &mut Printer, items: &[Similar], command_line: CommandLine) {
    out.section("Similar", |out| {
        for item in items {
            out.card([name(&item.id), dim(item.kind.as_str())], |out| {
                out.paragraph([inline(BOLD, &item.title)]);
                out.paragraph([inline(PLAIN, &item.reason)]);
                out.verbatim(&span(NAME, command_line(item.tool, &item.arguments)));
            });
        }
    });
}
