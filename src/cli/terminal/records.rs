//! The layouts of the record commands.

use serde_json::Value;

use super::page::{Page, Span, dim, plain, spaced, span, word};
use super::tone::{BAD, BOLD, CAUTION, GOOD, NAME};
use super::value::{counted, entries, first_of, items, joined, label, line, name, number, time};
use super::{generic, markdown, warnings};

/// A record's id, standing, title, reason and warnings.
pub fn card(page: &mut Page, record: &Value) {
    page.card([name(&record["conceptId"]), word(line(first_of(record, &["standing", "status"])))], |page| {
        page.say([span(BOLD, line(&record["title"]))]);
        page.say([plain(line(&record["description"]))]);
        warnings::write(page, &record["warnings"]);
    });
}

fn whole(page: &mut Page, record: &Value) {
    card(page, record);
    page.indented(|page| markdown::write(page, record["body"].as_str().unwrap_or_default()));
}

pub fn hits(page: &mut Page, hits: &Value) {
    if items(hits).is_empty() {
        page.say([plain("No record matches. `fieldbook catalog` lists them all.")]);
    }
    items(hits).iter().for_each(|record| card(page, record));
}

pub fn list(page: &mut Page, records: &Value) {
    if items(records).is_empty() {
        page.say([plain("There are no records.")]);
    }
    let row = |record: &Value| {
        vec![name(&record["conceptId"]), word(line(&record["status"])), plain(line(&record["title"]))]
    };
    page.table(items(records).iter().map(row).collect());
}

pub fn show(page: &mut Page, record: &Value) {
    card(page, record);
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
    page.indented(|page| {
        page.facts(facts.into_iter().map(|(label, value)| (label.to_owned(), value)).chain(others));
        page.gap();
        markdown::write(page, record["body"].as_str().unwrap_or_default());
    });
    page.section("Anchors", |page| items(&record["anchors"]).iter().for_each(|one| anchor(page, one)));
    let step = |step: &Value| {
        let detail =
            joined(["target", "changed", "note"].map(|key| line(&step[key]).replace("strauss_", "")), " · ");
        vec![dim(time(&step["at"])), plain(line(&step["operation"])), plain(line(&step["by"])), plain(detail)]
    };
    page.section("History", |page| page.table(items(&record["history"]).iter().map(step).collect()));
}

fn anchor(page: &mut Page, anchor: &Value) {
    let label = joined([line(&anchor["file"]), line(&anchor["symbol"])], "#");
    let place = Some(line(&anchor["location"])).filter(|place| *place != label).unwrap_or_default();
    page.say(spaced([span(NAME, label), word(line(&anchor["drift"])), dim(place)]));
    page.indented(|page| {
        page.say([dim(line(&anchor["reason"]))]);
        generic::diff(page, anchor["diff"].as_str().unwrap_or_default());
    });
}

pub fn load(page: &mut Page, loaded: &Value) {
    if loaded["loaded"] == false {
        return page.say([span(CAUTION, line(&loaded["message"]))]);
    }
    items(&loaded["records"]).iter().for_each(|record| whole(page, record));
    let stub =
        |stub: &Value| vec![name(&stub["conceptId"]), plain(format!("→ {}", line(&stub["supersededBy"])))];
    page.section("Superseded", |page| page.table(items(&loaded["superseded"]).iter().map(stub).collect()));
    page.gap();
    let records = counted(number(&loaded["recordCount"]), "record");
    page.say([dim(format!("{records}, about {} tokens", line(&loaded["tokensLoaded"])))]);
}

pub fn trace(page: &mut Page, steps: &Value) {
    for step in items(steps) {
        let via = Some(line(&step["via"])).filter(|via| !via.is_empty()).map(|via| format!("via {via}"));
        let head = [
            dim(time(&step["at"])),
            name(&step["conceptId"]),
            word(line(&step["status"])),
            dim(via.unwrap_or_default()),
        ];
        page.card(head, |page| {
            page.say([span(BOLD, line(&step["title"]))]);
            warnings::write(page, &step["warnings"]);
            page.gap();
            markdown::write(page, step["body"].as_str().unwrap_or_default());
        });
    }
}

pub fn log(page: &mut Page, log: &Value) {
    if items(&log["entries"]).is_empty() {
        page.say([plain("The log is empty.")]);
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
    page.table(items(&log["entries"]).iter().map(row).collect());
    page.section("Malformed lines", |page| generic::value(page, &log["malformed"], &[]));
}

pub fn problems(page: &mut Page, problems: &Value) {
    if items(problems).is_empty() {
        page.say([span(GOOD, "No problems.")]);
    }
    let row = |problem: &Value| {
        vec![span(BAD, line(&problem["check"])), name(&problem["conceptId"]), plain(line(&problem["note"]))]
    };
    page.table(items(problems).iter().map(row).collect());
}

pub fn types(page: &mut Page, types: &Value) {
    for (type_name, about) in entries(types) {
        page.card(
            [span(NAME, type_name), dim(format!("starts as {}", line(&about["initialStatus"])))],
            |page| {
                page.say([plain(line(&about["purpose"]))]);
                page.say([
                    dim("Sections: "),
                    plain(joined(items(&about["sections"]).iter().map(line), "; ")),
                ]);
            },
        );
    }
}

pub fn import(page: &mut Page, report: &Value) {
    let mut list = |heading: &str, key: &str, row: fn(&Value) -> Vec<Span>| {
        page.section(heading, |page| page.table(items(&report[key]).iter().map(row).collect()));
    };
    let decision = |one: &Value| vec![word(line(&one["status"])), name(&one["conceptId"])];
    list("Imported", "imported", decision);
    list("Updated", "updated", decision);
    list("Skipped", "skipped", |one| vec![name(&one["file"]), plain(line(&one["reason"]))]);
    list("To check", "warnings", |one| vec![name(&one["file"]), span(CAUTION, line(&one["message"]))]);
    page.gap();
    let [imported, updated] = ["imported", "updated"].map(|key| items(&report[key]).len());
    page.say([plain(format!(
        "{imported} imported, {updated} updated, {} unchanged.",
        number(&report["unchanged"])
    ))]);
}
