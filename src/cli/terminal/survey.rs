//! The layouts of `next`, `get-survey` and `review`.

use serde_json::Value;

use crate::render::terminal::fields;
use crate::render::terminal::printer::{Printer, dim, plain, spaced, span, word};
use crate::render::terminal::style::{BAD, BOLD, CAUTION, GOOD, NAME};
use crate::render::terminal::value::{counted, first_of, items, line, name, number};

pub fn review(out: &mut Printer, review: &Value) {
    let total = |list: &str| number(&review["totals"][list]);
    let doubts = if total("in_doubt") == 0 { GOOD } else { BAD };
    out.paragraph([
        plain(format!(
            "{} changed. Knowledge: {} touched, ",
            counted(number(&review["files_changed"]), "file"),
            total("touched")
        )),
        span(doubts, format!("{} in doubt", total("in_doubt"))),
        plain(format!(", {} added.", total("added"))),
    ]);
    out.section("Not checked", |out| {
        for gap in items(&review["unchecked"]) {
            out.paragraph([span(CAUTION, format!("{}. ", line(&gap["problem"]))), dim(line(&gap["remedy"]))]);
        }
    });
    out.section("In doubt", |out| items(&review["in_doubt"]).iter().for_each(|one| doubt(out, one)));
    let is_in_doubt = |one: &Value| {
        items(&review["in_doubt"])
            .iter()
            .any(|other| other["id"] == one["id"] && other["kind"] == one["kind"])
    };
    let row = |one: &Value| {
        let mut states: Vec<String> =
            items(&one["citations"]).iter().map(|citation| line(&citation["drift"])).collect();
        states.sort();
        states.dedup();
        vec![name(&one["id"]), dim(line(&one["kind"])), word(states.join(", ")), plain(line(&one["title"]))]
    };
    let touched = items(&review["touched"]).iter().filter(|one| !is_in_doubt(one));
    out.section("Also touched", |out| out.table(touched.map(row).collect()));
    out.section("Added", |out| out.table(items(&review["added"]).iter().map(row).collect()));
    out.gap();
    out.labelled([
        ("contested", span(BAD, line(&review["contested"]))),
        ("unsynced", span(CAUTION, line(&review["unsynced"]))),
        ("failed on", span(BAD, line(&review["failed"]))),
    ]);
    if total("in_doubt") > 0 {
        out.paragraph([dim("Where it still holds, say why:")]);
        out.indented(|out| out.verbatim(&span(NAME, "fieldbook reanchor <id> --note <why>")));
    }
}

fn doubt(out: &mut Printer, knowledge: &Value) {
    out.card([name(&knowledge["id"]), dim(line(&knowledge["kind"]))], |out| {
        out.paragraph([span(BOLD, line(&knowledge["title"]))]);
        for citation in items(&knowledge["citations"]) {
            let place = plain(line(first_of(citation, &["location", "cited"])));
            out.paragraph(spaced([
                word(line(&citation["drift"])),
                place,
                dim(line(&citation["id"])),
                dim(line(&citation["reason"])),
            ]));
            out.indented(|out| fields::diff(out, citation["diff"].as_str().unwrap_or_default()));
        }
    });
}
