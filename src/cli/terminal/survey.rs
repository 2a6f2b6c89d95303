//! The layouts of `next`, `get-survey` and `review`.

use serde_json::Value;

use crate::commands;
use crate::render::terminal::printer::{Printer, dim, plain, spaced, span, word};
use crate::render::terminal::style::{BAD, BOLD, CAUTION, GOOD, NAME};
use crate::render::terminal::value::{
    counted, entries, first_of, items, joined, label, line, name, number, time,
};
use crate::render::terminal::{fields, markdown, warnings};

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

pub fn steps(out: &mut Printer, answer: &Value) {
    if number(&answer["total"]) == 0 {
        out.paragraph([span(GOOD, "Nothing is owed.")]);
    }
    for step in items(&answer["steps"]) {
        let gate = step["gate"].as_str().map(|gate| format!("to reach {gate}")).unwrap_or_default();
        out.card([span(BOLD, line(&step["kind"])), name(&step["subsystem_id"]), dim(gate)], |out| {
            out.paragraph([plain(line(&step["reason"]))]);
            out.verbatim(&span(NAME, commands::command_line(&line(&step["tool"]), &step["arguments"])));
        });
    }
}

pub fn listing(out: &mut Printer, listing: &Value) {
    let all = items(&listing["items"]);
    match all {
        [] => out.paragraph([plain("There is none.")]),
        [one] if one["history"].is_array() => entity(out, one),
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
            out.table(all.iter().map(row).collect());
        }
    }
    if all.len() < number(&listing["total"]) {
        out.paragraph([dim(format!("{} of {}", all.len(), line(&listing["total"])))]);
    }
}

fn entity(out: &mut Printer, item: &Value) {
    out.card([name(&item["id"]), word(line(&item["state"]))], |out| {
        let headline = HEADLINES.into_iter().find(|key| item[key].is_string()).unwrap_or_default();
        out.paragraph([span(BOLD, line(&item[headline]))]);
        fields::value(out, item, &[&REPEATED[..], &[headline, "drift", "narratives", "history"]].concat());
        for narrative in items(&item["narratives"]) {
            out.section(&line(&narrative["section"]), |out| {
                warnings::write_json(out, &narrative["warnings"]);
                markdown::write(out, narrative["body"].as_str().unwrap_or_default());
            });
        }
        let step = |step: &Value| {
            let keys = entries(&step["values"]).map(|(key, _)| label(key));
            let keys = keys.filter(|key| key != "ref sha" && key != "session id");
            let detail = step["note"].as_str().map_or(dim(joined(keys, ", ")), plain);
            vec![dim(time(&step["at"])), plain(line(&step["operation"])), plain(line(&step["by"])), detail]
        };
        out.section("history", |out| out.table(items(&item["history"]).iter().map(step).collect()));
    });
}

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
