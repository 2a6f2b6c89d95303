//! The layouts of `next`, `get-survey` and `review`.

use serde_json::Value;

use super::page::{Page, dim, plain, spaced, span, word};
use super::tone::{BAD, BOLD, CAUTION, GOOD, NAME};
use super::value::{counted, entries, first_of, items, joined, label, line, name, number, time};
use super::{generic, markdown, warnings};
use crate::cli::flags;

/// The keys that say most about a survey entity, in order of preference.
const HEADLINES: [&str; 13] = [
    "symptom",
    "statement",
    "gloss",
    "observation",
    "name",
    "probe",
    "rationale",
    "shared_object",
    "conflict_type",
    "intent",
    "why_in_scope",
    "location",
    "reason",
];

/// Keys that repeat the id or the state, or that the evidence list shows.
const REPEATED: [&str; 11] = [
    "id",
    "finding_id",
    "claim_id",
    "carried_id",
    "term",
    "code",
    "state",
    "resolution_state",
    "status",
    "standing",
    "evidence_ids",
];

pub fn steps(page: &mut Page, answer: &Value) {
    if number(&answer["total"]) == 0 {
        page.say([span(GOOD, "Nothing is owed.")]);
    }
    for step in items(&answer["steps"]) {
        let gate = step["gate"].as_str().map(|gate| format!("to reach {gate}")).unwrap_or_default();
        page.card([span(BOLD, line(&step["kind"])), name(&step["subsystem_id"]), dim(gate)], |page| {
            page.say([plain(line(&step["reason"]))]);
            page.verbatim(&span(NAME, flags::command_line(&line(&step["tool"]), &step["arguments"])));
        });
    }
}

pub fn listing(page: &mut Page, listing: &Value) {
    let all = items(&listing["items"]);
    match all {
        [] => page.say([plain("There is none.")]),
        [one] if one["history"].is_array() => entity(page, one),
        _ => {
            let row = |item: &Value| {
                let kinds = items(&item["warnings"]).iter().map(|warning| line(&warning["kind"]));
                let headline = plain(line(first_of(item, &HEADLINES)));
                vec![
                    name(&item["id"]),
                    word(line(&item["severity"])),
                    word(line(&item["state"])),
                    span(BAD, joined(kinds, ", ")),
                    headline,
                ]
            };
            page.table(all.iter().map(row).collect());
        }
    }
    if all.len() < number(&listing["total"]) {
        page.say([dim(format!("{} of {}", all.len(), line(&listing["total"])))]);
    }
}

fn entity(page: &mut Page, item: &Value) {
    page.card([name(&item["id"]), word(line(&item["state"]))], |page| {
        let headline = HEADLINES.into_iter().find(|key| item[key].is_string()).unwrap_or_default();
        page.say([span(BOLD, line(&item[headline]))]);
        generic::value(page, item, &[&REPEATED[..], &[headline, "drift", "narratives", "history"]].concat());
        for narrative in items(&item["narratives"]) {
            page.section(&line(&narrative["section"]), |page| {
                warnings::write(page, &narrative["warnings"]);
                markdown::write(page, narrative["body"].as_str().unwrap_or_default());
            });
        }
        let step = |step: &Value| {
            let keys = entries(&step["values"]).map(|(key, _)| label(key));
            let keys = keys.filter(|key| key != "ref sha" && key != "session id");
            let detail = step["note"].as_str().map_or(dim(joined(keys, ", ")), plain);
            vec![dim(time(&step["at"])), plain(line(&step["operation"])), plain(line(&step["by"])), detail]
        };
        page.section("history", |page| page.table(items(&item["history"]).iter().map(step).collect()));
    });
}

pub fn review(page: &mut Page, review: &Value) {
    let total = |list: &str| number(&review["totals"][list]);
    let doubts = if total("in_doubt") == 0 { GOOD } else { BAD };
    page.say([
        plain(format!(
            "{} changed. Knowledge: {} touched, ",
            counted(number(&review["files_changed"]), "file"),
            total("touched")
        )),
        span(doubts, format!("{} in doubt", total("in_doubt"))),
        plain(format!(", {} added.", total("added"))),
    ]);
    page.section("Not checked", |page| {
        for gap in items(&review["unchecked"]) {
            page.say([span(CAUTION, format!("{}. ", line(&gap["problem"]))), dim(line(&gap["remedy"]))]);
        }
    });
    page.section("In doubt", |page| items(&review["in_doubt"]).iter().for_each(|one| doubt(page, one)));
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
    page.section("Also touched", |page| page.table(touched.map(row).collect()));
    page.section("Added", |page| page.table(items(&review["added"]).iter().map(row).collect()));
    page.gap();
    page.facts([
        ("contested", span(BAD, line(&review["contested"]))),
        ("unsynced", span(CAUTION, line(&review["unsynced"]))),
        ("failed on", span(BAD, line(&review["failed"]))),
    ]);
    if total("in_doubt") > 0 {
        page.say([dim("Where it still holds, say why:")]);
        page.indented(|page| page.verbatim(&span(NAME, "fieldbook reanchor <id> --note <why>")));
    }
}

fn doubt(page: &mut Page, knowledge: &Value) {
    page.card([name(&knowledge["id"]), dim(line(&knowledge["kind"]))], |page| {
        page.say([span(BOLD, line(&knowledge["title"]))]);
        for citation in items(&knowledge["citations"]) {
            let place = plain(line(first_of(citation, &["location", "cited"])));
            page.say(spaced([
                word(line(&citation["drift"])),
                place,
                dim(line(&citation["id"])),
                dim(line(&citation["reason"])),
            ]));
            page.indented(|page| generic::diff(page, citation["diff"].as_str().unwrap_or_default()));
        }
    });
}
