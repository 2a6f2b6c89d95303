//! The layouts of the answers that mix records with the survey: `search`, `why` and `get-brief`.

use serde_json::Value;

use super::page::{Page, dim, plain, spaced, span, word};
use super::tone::{BAD, BOLD, GOOD, NAME};
use super::value::{counted, entries, first_of, items, joined, line, name, number};
use super::{records, warnings};

pub fn hits(page: &mut Page, found: &Value) {
    for hit in items(&found["items"]) {
        page.card([name(&hit["id"]), dim(line(&hit["kind"])), word(line(&hit["standing"]))], |page| {
            page.say([span(BOLD, line(&hit["title"]))]);
            page.say([plain(line(&hit["snippet"]))]);
            warnings::write(page, &hit["warnings"]);
        });
    }
    match (items(&found["items"]).len(), number(&found["total"])) {
        (_, 0) => page.say([plain("Nothing matches.")]),
        (shown, total) if shown < total => page.say([dim(format!("{shown} of {}", counted(total, "hit")))]),
        _ => {}
    }
}

pub fn locus(page: &mut Page, answer: &Value) {
    let kind = Some(line(&answer["kind"])).filter(|kind| kind != "unknown").unwrap_or_default();
    page.say(spaced([span(NAME.bold(), line(&answer["locus"])), dim(kind), word(line(&answer["standing"]))]));
    let owner = |owner: &Value| format!("{} ({})", line(&owner["subsystem_id"]), line(&owner["status"]));
    let files = entries(&answer["files"])
        .map(|(standing, count)| format!("{count} {}", standing.replace("total", "in all")));
    page.indented(|page| {
        page.facts([
            ("name", plain(line(&answer["name"]))),
            ("purpose", plain(line(&answer["purpose"]))),
            ("start at", plain(line(&answer["jump_in_reading"]))),
            ("lines", plain(line(&answer["lines"]))),
            ("owners", plain(joined(items(&answer["owners"]).iter().map(owner), ", "))),
            ("files", plain(joined(files, ", "))),
        ]);
        items(&answer["owners"]).iter().for_each(|owner| warnings::write(page, &owner["warnings"]));
    });
    if answer["term"].is_object() {
        page.section("Term", |page| card(page, &answer["term"]));
    }
    bearings(page, answer);
    bullets(page, "Not known", &answer["unknown"]);
    bullets(page, "What this cannot justify", &answer["cannot_justify"]);
}

pub fn brief(page: &mut Page, brief: &Value) {
    page.say([span(BOLD, line(&brief["task"]))]);
    match brief["valid"].as_bool() {
        Some(true) => page.say([span(GOOD, "The earlier brief still holds.")]),
        Some(false) => page.say([span(BAD, "The earlier brief no longer holds.")]),
        None => {}
    }
    let place = |place: &Value| {
        vec![
            name(&place["locus"]),
            word(line(&place["standing"])),
            dim(joined(items(&place["unknown"]).iter().map(line), "; ")),
        ]
    };
    page.section("Places", |page| page.table(items(&brief["places"]).iter().map(place).collect()));
    bearings(page, brief);
    page.gap();
    page.say([dim(format!("hash {}", line(&brief["hash"])))]);
}

/// The findings, claims, records and terms of an answer, and a count of those left out.
fn bearings(page: &mut Page, answer: &Value) {
    for (heading, key) in
        [("Findings", "findings"), ("Claims", "claims"), ("Records", "records"), ("Terms", "terms")]
    {
        let layout = if key == "records" { records::card } else { card };
        page.section(heading, |page| items(&answer[key]).iter().for_each(|item| layout(page, item)));
    }
    page.gap();
    match (number(&answer["total"]), number(&answer["omitted"])) {
        (0, _) => page.say([plain("No record, claim or finding bears on it.")]),
        (_, 0) => {}
        (total, omitted) => page.say([dim(format!("{omitted} of {total} are not shown."))]),
    }
}

/// A claim, finding or term.
fn card(page: &mut Page, item: &Value) {
    let head = [
        name(first_of(item, &["finding_id", "claim_id", "term", "id"])),
        word(line(&item["severity"])),
        word(line(first_of(item, &["resolution_state", "state"]))),
        dim(line(&item["epistemic_kind"])),
        dim(if item["provisional"] == true { "provisional" } else { "" }),
    ];
    page.card(head, |page| {
        page.say([span(BOLD, line(&item["symptom"]))]);
        page.say([plain(line(first_of(item, &["root_cause", "statement", "gloss"])))]);
        page.say([dim(line(&item["at"]))]);
        warnings::write(page, &item["warnings"]);
    });
}

fn bullets(page: &mut Page, heading: &str, sentences: &Value) {
    page.section(heading, |page| {
        items(sentences).iter().for_each(|one| page.item(&dim("• "), [plain(line(one))]))
    });
}
