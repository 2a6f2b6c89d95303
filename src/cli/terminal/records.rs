//! The layouts of the record commands.

use serde_json::Value;

use crate::render::terminal::printer::{Printer, Span, dim, plain, spaced, span, word};
use crate::render::terminal::style::{BAD, BOLD, CAUTION, GOOD, NAME};
use crate::render::terminal::value::{
    counted, entries, first_of, items, joined, label, line, name, number, time,
};
use crate::render::terminal::{fields, markdown, warnings};

/// A record's id, standing, title, reason and warnings.
pub fn card(out: &mut Printer, record: &Value) {
    out.card([name(&record["conceptId"]), word(line(first_of(record, &["standing", "status"])))], |out| {
        out.paragraph([span(BOLD, line(&record["title"]))]);
        out.paragraph([plain(line(&record["description"]))]);
        warnings::write_json(out, &record["warnings"]);
    });
}

fn whole(out: &mut Printer, record: &Value) {
    card(out, record);
    out.indented(|out| markdown::write(out, record["body"].as_str().unwrap_or_default()));
}

pub fn hits(out: &mut Printer, hits: &Value) {
    if items(hits).is_empty() {
        out.paragraph([plain("No record matches. `fieldbook catalog` lists them all.")]);
    }
    items(hits).iter().for_each(|record| card(out, record));
}

pub fn list(out: &mut Printer, records: &Value) {
    if items(records).is_empty() {
        out.paragraph([plain("There are no records.")]);
    }
    let row = |record: &Value| {
        vec![name(&record["conceptId"]), word(line(&record["status"])), plain(line(&record["title"]))]
    };
    out.table(items(records).iter().map(row).collect());
}

pub fn show(out: &mut Printer, record: &Value) {
    card(out, record);
    let ours = [
        "type",
        "title",
        "description",
        "generated",
        "verified",
        "sources",
        "strauss_anchors",
        "strauss_status",
    ];
    let is_shown_elsewhere =
        |key: &str| ours.contains(&key) || key.starts_with("strauss_supersede") || key == "strauss_links";
    let frontmatter = &record["frontmatter"];
    let stamp = |stamp: &Value| joined([line(&stamp["by"]), time(&stamp["at"]), line(&stamp["note"])], " · ");
    let source = |source: &Value| joined([line(&source["title"]), line(&source["resource"])], " · ");
    let lines = |key: &str, describe: &dyn Fn(&Value) -> String| {
        joined(items(&frontmatter[key]).iter().map(describe), "\n")
    };
    let verified = Some(lines("verified", &stamp)).filter(|lines| !lines.is_empty());
    let facts = [
        ("type", plain(line(&record["type"]))),
        ("status", word(line(&record["status"]))),
        ("written", plain(stamp(&frontmatter["generated"]))),
        ("verified", verified.map_or(dim("never"), plain)),
        ("sources", plain(lines("sources", &source))),
        ("supersedes", name(&record["supersedes"])),
        ("links to", name(&record["links"]["outgoing"])),
        ("linked from", name(&record["links"]["incoming"])),
        (
            "file",
            span(
                CAUTION,
                if record["workingCopy"] == true {
                    "not in the log yet; `fieldbook sync` adds it"
                } else {
                    ""
                },
            ),
        ),
    ];
    let others = entries(frontmatter).filter(|(key, _)| !is_shown_elsewhere(key));
    let others = others.map(|(key, value)| (label(key.trim_start_matches("strauss_")), plain(line(value))));
    out.indented(|out| {
        out.labelled(facts.into_iter().map(|(label, value)| (label.to_owned(), value)).chain(others));
        out.gap();
        markdown::write(out, record["body"].as_str().unwrap_or_default());
    });
    out.section("Anchors", |out| items(&record["anchors"]).iter().for_each(|one| anchor(out, one)));
    let step = |step: &Value| {
        let detail =
            joined(["target", "changed", "note"].map(|key| line(&step[key]).replace("strauss_", "")), " · ");
        vec![dim(time(&step["at"])), plain(line(&step["operation"])), plain(line(&step["by"])), plain(detail)]
    };
    out.section("History", |out| out.table(items(&record["history"]).iter().map(step).collect()));
}

fn anchor(out: &mut Printer, anchor: &Value) {
    let label = joined([line(&anchor["file"]), line(&anchor["symbol"])], "#");
    let place = Some(line(&anchor["location"])).filter(|place| *place != label).unwrap_or_default();
    out.paragraph(spaced([span(NAME, label), word(line(&anchor["drift"])), dim(place)]));
    out.indented(|out| {
        out.paragraph([dim(line(&anchor["reason"]))]);
        fields::diff(out, anchor["diff"].as_str().unwrap_or_default());
    });
}

pub fn load(out: &mut Printer, loaded: &Value) {
    if loaded["loaded"] == false {
        return out.paragraph([span(CAUTION, line(&loaded["message"]))]);
    }
    items(&loaded["records"]).iter().for_each(|record| whole(out, record));
    let stub =
        |stub: &Value| vec![name(&stub["conceptId"]), plain(format!("→ {}", line(&stub["supersededBy"])))];
    out.section("Superseded", |out| out.table(items(&loaded["superseded"]).iter().map(stub).collect()));
    out.gap();
    let records = counted(number(&loaded["recordCount"]), "record");
    out.paragraph([dim(format!("{records}, about {} tokens", line(&loaded["tokensLoaded"])))]);
}

pub fn trace(out: &mut Printer, steps: &Value) {
    for step in items(steps) {
        let via = Some(line(&step["via"])).filter(|via| !via.is_empty()).map(|via| format!("via {via}"));
        let head = [
            dim(time(&step["at"])),
            name(&step["conceptId"]),
            word(line(&step["status"])),
            dim(via.unwrap_or_default()),
        ];
        out.card(head, |out| {
            out.paragraph([span(BOLD, line(&step["title"]))]);
            warnings::write_json(out, &step["warnings"]);
            out.gap();
            markdown::write(out, step["body"].as_str().unwrap_or_default());
        });
    }
}

pub fn log(out: &mut Printer, log: &Value) {
    if items(&log["entries"]).is_empty() {
        out.paragraph([plain("The log is empty.")]);
    }
    let row = |entry: &Value| {
        let subject = joined([line(&entry["conceptId"]), line(&entry["target"])], " → ");
        vec![
            dim(time(&entry["at"])),
            plain(line(&entry["by"])),
            plain(line(&entry["operation"])),
            span(NAME, subject),
        ]
    };
    out.table(items(&log["entries"]).iter().map(row).collect());
    out.section("Malformed lines", |out| fields::value(out, &log["malformed"], &[]));
}

pub fn problems(out: &mut Printer, problems: &Value) {
    if items(problems).is_empty() {
        out.paragraph([span(GOOD, "No problems.")]);
    }
    let row = |problem: &Value| {
        vec![span(BAD, line(&problem["check"])), name(&problem["conceptId"]), plain(line(&problem["note"]))]
    };
    out.table(items(problems).iter().map(row).collect());
}

pub fn types(out: &mut Printer, types: &Value) {
    for (type_name, about) in entries(types) {
        out.card(
            [span(NAME, type_name), dim(format!("starts as {}", line(&about["initialStatus"])))],
            |out| {
                out.paragraph([plain(line(&about["purpose"]))]);
                out.paragraph([
                    dim("Sections: "),
                    plain(joined(items(&about["sections"]).iter().map(line), "; ")),
                ]);
            },
        );
    }
}

pub fn import(out: &mut Printer, report: &Value) {
    let mut list = |heading: &str, key: &str, row: fn(&Value) -> Vec<Span>| {
        out.section(heading, |out| out.table(items(&report[key]).iter().map(row).collect()));
    };
    let decision = |one: &Value| vec![word(line(&one["status"])), name(&one["conceptId"])];
    list("Imported", "imported", decision);
    list("Updated", "updated", decision);
    list("Skipped", "skipped", |one| vec![name(&one["file"]), plain(line(&one["reason"]))]);
    list("To check", "warnings", |one| vec![name(&one["file"]), span(CAUTION, line(&one["message"]))]);
    out.gap();
    let [imported, updated] = ["imported", "updated"].map(|key| items(&report[key]).len());
    out.paragraph([plain(format!(
        "{imported} imported, {updated} updated, {} unchanged.",
        number(&report["unchanged"])
    ))]);
}
