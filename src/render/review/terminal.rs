//! A review laid out for a person.

use std::collections::BTreeSet;

use super::page::ReviewPage;
use super::wording;
use crate::format::escape::one_line;
use crate::knowledge::review::{EditedItem, ReacceptedItem, RetiredItem, ReviewedItem, ViolatedItem};
use crate::render::terminal::counted;
use crate::render::terminal::style::{BAD, BOLD, CAUTION, DIM, GOOD};
use crate::render::terminal::{Printer, Span, dim, docs, fields, name, plain, spaced, span, word};

pub fn write(out: &mut Printer, ReviewPage { review, totals, next_cursor }: &ReviewPage) {
    let files = counted(review.files_changed, "file");
    let rare = [
        (BAD, "violated", totals.violated),
        (CAUTION, "retired", totals.retired),
        (CAUTION, "edited", totals.edited),
        (CAUTION, "reaccepted", totals.reaccepted),
        (CAUTION, "stale in docs", totals.stale_docs),
    ];
    let rare = rare.into_iter().filter(|(.., count)| *count > 0);
    let usual = [
        plain(format!("{files} changed. Knowledge: {} touched, ", totals.touched)),
        span(if totals.in_doubt == 0 { GOOD } else { BAD }, format!("{} in doubt", totals.in_doubt)),
        plain(format!(", {} added", totals.added)),
    ];
    let rare = rare.flat_map(|(style, list, count)| [plain(", "), span(style, format!("{count} {list}"))]);
    out.paragraph(usual.into_iter().chain(rare).chain([plain(".")]));
    out.section("Not checked", |out| {
        for unchecked in &review.unchecked {
            let problem = format!("{}. ", one_line(&unchecked.problem));
            out.paragraph([span(CAUTION, problem), dim(one_line(&unchecked.remedy))]);
        }
    });
    out.section("Violated", |out| review.violated.iter().for_each(|item| violated(out, item)));
    out.section("Retired", |out| review.retired.iter().for_each(|item| retired(out, item)));
    out.section("Edited", |out| review.edited.iter().for_each(|item| edited(out, item)));
    out.section("Reaccepted", |out| review.reaccepted.iter().for_each(|item| reaccepted(out, item)));
    out.section("In doubt", |out| review.in_doubt.iter().for_each(|item| in_doubt(out, item)));
    out.section("Stale in docs", |out| docs::mentions(out, &review.stale_docs));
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
    vec![name(&item.id), dim(wording::kind(item)), word(states), plain(one_line(&item.title))]
}

fn card(out: &mut Printer, item: &ReviewedItem, write: impl FnOnce(&mut Printer)) {
    out.card([name(&item.id), span(if item.blocking { BAD } else { DIM }, wording::kind(item))], |out| {
        out.paragraph([span(BOLD, one_line(&item.title))]);
        write(out);
    });
}

fn lines(out: &mut Printer, lines: impl IntoIterator<Item = String>) {
    lines.into_iter().for_each(|line| out.paragraph([plain(one_line(&line))]));
}

fn labelled_diff(out: &mut Printer, label: &str, diff: &str) {
    out.paragraph([dim(one_line(label))]);
    out.indented(|out| fields::diff(out, diff));
}

fn violated(out: &mut Printer, violated: &ViolatedItem) {
    card(out, &violated.item, |out| lines(out, violated.checks.iter().map(wording::violation)));
}

fn retired(out: &mut Printer, retired: &RetiredItem) {
    card(out, &retired.item, |out| lines(out, wording::retirement(retired)));
}

fn edited(out: &mut Printer, edited: &EditedItem) {
    card(out, &edited.item, |out| {
        lines(out, edited.reasons.iter().map(|reason| wording::reason(reason)));
        for change in &edited.changes {
            labelled_diff(out, wording::field_name(change), &wording::field_diff(change));
        }
    });
}

fn reaccepted(out: &mut Printer, reaccepted: &ReacceptedItem) {
    card(out, &reaccepted.item, |out| {
        lines(out, reaccepted.notes.iter().map(wording::acceptance));
        for code in &reaccepted.code {
            labelled_diff(out, &wording::accepted_place(code), code.diff.as_deref().unwrap_or_default());
        }
    });
}

fn in_doubt(out: &mut Printer, item: &ReviewedItem) {
    card(out, item, |out| {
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
