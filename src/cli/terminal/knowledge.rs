//! The layouts of the answers that mix records with the survey: `search`, `why` and `get-brief`.

use serde_json::Value;

use super::records;
use crate::render::terminal::printer::{Printer, dim, plain, spaced, span, word};
use crate::render::terminal::style::{BAD, BOLD, GOOD, NAME};
use crate::render::terminal::value::{counted, entries, first_of, items, joined, line, name, number};
use crate::render::terminal::warnings;

pub fn hits(out: &mut Printer, found: &Value) {
    for hit in items(&found["items"]) {
        out.card([name(&hit["id"]), dim(line(&hit["kind"])), word(line(&hit["standing"]))], |out| {
            out.paragraph([span(BOLD, line(&hit["title"]))]);
            out.paragraph([plain(line(&hit["snippet"]))]);
            warnings::write_json(out, &hit["warnings"]);
        });
    }
    match (items(&found["items"]).len(), number(&found["total"])) {
        (_, 0) => out.paragraph([plain("Nothing matches.")]),
        (shown, total) if shown < total => {
            out.paragraph([dim(format!("{shown} of {}", counted(total, "hit")))])
        }
        _ => {}
    }
}

pub fn locus(out: &mut Printer, answer: &Value) {
    let kind = Some(line(&answer["kind"])).filter(|kind| kind != "unknown").unwrap_or_default();
    out.paragraph(spaced([
        span(NAME.bold(), line(&answer["locus"])),
        dim(kind),
        word(line(&answer["standing"])),
    ]));
    let owner = |owner: &Value| format!("{} ({})", line(&owner["subsystem_id"]), line(&owner["status"]));
    let files = entries(&answer["files"])
        .map(|(standing, count)| format!("{count} {}", standing.replace("total", "in all")));
    out.indented(|out| {
        out.labelled([
            ("name", plain(line(&answer["name"]))),
            ("purpose", plain(line(&answer["purpose"]))),
            ("start at", plain(line(&answer["jump_in_reading"]))),
            ("lines", plain(line(&answer["lines"]))),
            ("owners", plain(joined(items(&answer["owners"]).iter().map(owner), ", "))),
            ("files", plain(joined(files, ", "))),
        ]);
        items(&answer["owners"]).iter().for_each(|owner| warnings::write_json(out, &owner["warnings"]));
    });
    if answer["term"].is_object() {
        out.section("Term", |out| card(out, &answer["term"]));
    }
    bearings(out, answer);
    bullets(out, "Not known", &answer["unknown"]);
    bullets(out, "What this cannot justify", &answer["cannot_justify"]);
}

pub fn brief(out: &mut Printer, brief: &Value) {
    out.paragraph([span(BOLD, line(&brief["task"]))]);
    match brief["valid"].as_bool() {
        Some(true) => out.paragraph([span(GOOD, "The earlier brief still holds.")]),
        Some(false) => out.paragraph([span(BAD, "The earlier brief no longer holds.")]),
        None => {}
    }
    let place = |place: &Value| {
        vec![
            name(&place["locus"]),
            word(line(&place["standing"])),
            dim(joined(items(&place["unknown"]).iter().map(line), "; ")),
        ]
    };
    out.section("Places", |out| out.table(items(&brief["places"]).iter().map(place).collect()));
    bearings(out, brief);
    out.gap();
    out.paragraph([dim(format!("hash {}", line(&brief["hash"])))]);
}

/// The findings, claims, records and terms of an answer, and a count of those left out.
fn bearings(out: &mut Printer, answer: &Value) {
    for (heading, key) in
        [("Findings", "findings"), ("Claims", "claims"), ("Records", "records"), ("Terms", "terms")]
    {
        let layout = if key == "records" { records::card } else { card };
        out.section(heading, |out| items(&answer[key]).iter().for_each(|item| layout(out, item)));
    }
    out.gap();
    match (number(&answer["total"]), number(&answer["omitted"])) {
        (0, _) => out.paragraph([plain("No record, claim or finding bears on it.")]),
        (_, 0) => {}
        (total, omitted) => out.paragraph([dim(format!("{omitted} of {total} are not shown."))]),
    }
}

/// A claim, finding or term.
fn card(out: &mut Printer, item: &Value) {
    let head = [
        name(first_of(item, &["finding_id", "claim_id", "term", "id"])),
        word(line(&item["severity"])),
        word(line(first_of(item, &["resolution_state", "state"]))),
        dim(line(&item["epistemic_kind"])),
        dim(if item["provisional"] == true { "provisional" } else { "" }),
    ];
    out.card(head, |out| {
        out.paragraph([span(BOLD, line(&item["symptom"]))]);
        out.paragraph([plain(line(first_of(item, &["root_cause", "statement", "gloss"])))]);
        out.paragraph([dim(line(&item["at"]))]);
        warnings::write_json(out, &item["warnings"]);
    });
}

fn bullets(out: &mut Printer, heading: &str, sentences: &Value) {
    out.section(heading, |out| {
        items(sentences).iter().for_each(|one| out.item(&dim("• "), [plain(line(one))]))
    });
}
