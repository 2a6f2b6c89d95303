//! A review laid out for a person.

use std::collections::BTreeSet;

use super::page::ReviewPage;
use crate::format::escape::one_line;
use crate::knowledge::review::ReviewedItem;
use crate::render::terminal::counted;
use crate::render::terminal::style::{BAD, BOLD, CAUTION, GOOD};
use crate::render::terminal::{Printer, Span, dim, fields, name, plain, spaced, span, word};

pub fn write(out: &mut Printer, ReviewPage { review, totals, next_cursor }: &ReviewPage) {
    let files = counted(review.files_changed, "file");
    out.paragraph([
        plain(format!("{files} changed. Knowledge: {} touched, ", totals.touched)),
        span(if totals.in_doubt == 0 { GOOD } else { BAD }, format!("{} in doubt", totals.in_doubt)),
        plain(format!(", {} added.", totals.added)),
    ]);
    out.section("Not checked", |out| {
        for unchecked in &review.unchecked {
            let problem = format!("{}. ", one_line(&unchecked.problem));
            out.paragraph([span(CAUTION, problem), dim(one_line(&unchecked.remedy))]);
        }
    });
    out.section("In doubt", |out| review.in_doubt.iter().for_each(|item| in_doubt(out, item)));
    out.section("Also touched", |out| out.table(review.also_touched().map(row).collect()));
    out.section("Added", |out| out.table(review.added.iter().map(row).collect()));
    out.gap();
    let failed: Vec<&str> = review.failed.iter().map(|condition| condition.as_str()).collect();
    out.labelled([
        ("contested", span(BAD, one_line(&review.contested.join(", ")))),
        ("unsynced", span(CAUTION, one_line(&review.unsynced.join(", ")))),
        ("failed on", span(BAD, failed.join(", "))),
    ]);
    if totals.in_doubt > 0 {
        out.paragraph([dim("Where it still holds, say why:")]);
        out.indented(|out| out.verbatim(&name("fieldbook reanchor <id> --note <why>")));
    }
    out.more(next_cursor.as_deref());
}

fn row(item: &ReviewedItem) -> Vec<Span> {
    let states: BTreeSet<&str> =
        item.citations.iter().map(|citation| citation.drift.state.as_str()).collect();
    let states = Vec::from_iter(states).join(", ");
    vec![name(&item.id), dim(item.kind.as_str()), word(states), plain(one_line(&item.title))]
}

fn in_doubt(out: &mut Printer, item: &ReviewedItem) {
    out.card([name(&item.id), dim(item.kind.as_str())], |out| {
        out.paragraph([span(BOLD, one_line(&item.title))]);
        for citation in &item.citations {
            out.paragraph(spaced([
                word(citation.drift.state.as_str()),
                plain(one_line(&citation.place().to_string())),
                dim(one_line(&citation.id)),
                dim(one_line(citation.drift.reason.as_deref().unwrap_or_default())),
            ]));
            out.indented(|out| fields::diff(out, citation.drift.diff.as_deref().unwrap_or_default()));
        }
    });
}
