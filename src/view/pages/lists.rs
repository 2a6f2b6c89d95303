//! The lists that can be filtered: records, findings and claims.

use std::cmp::Reverse;
use std::collections::HashMap;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Page, overview};
use crate::model::{Kind, Result, survey};
use crate::view::content::Content;
use crate::view::rows::{Row, facet_value};

/// Every row is in the page, and this many more are laid out at a time.
const STEP: usize = 100;

pub fn records(content: &Content) -> Page {
    content.prepare();
    let mut records: Vec<_> = content.records.values().collect();
    records.sort_by_key(|record| (!record.standing().is_live(), Reverse(record.generated_at())));
    let items = records.into_iter().map(|record| content.record_item(record)).collect();
    let intro =
        "Decisions, facts, risks and questions, newest first. Replaced and rejected ones follow the rest.";
    list(
        "records",
        "Records",
        intro,
        "There are no records yet. `fieldbook write-decision` makes one.",
        items,
    )
}

pub fn findings(content: &Content) -> Page {
    let items = content.findings().into_iter().map(|it| content.entity_item(Kind::Finding, it)).collect();
    let intro = "Defects with the code that shows them. Open ones come first, worst first.";
    list(
        "findings",
        "Findings",
        intro,
        "No finding has been filed. That does not show that there are no defects.",
        items,
    )
}

pub fn claims(content: &Content) -> Page {
    let mut claims: Vec<_> = content.all(Kind::Claim).collect();
    claims.sort_by_key(|claim| (survey::claim_state(&claim.fields), claim.fields.str("subsystem_id")));
    let items = claims.into_iter().map(|it| content.entity_item(Kind::Claim, it)).collect();
    let intro = "What the survey says about the code, each with its evidence.";
    list("claims", "Claims", intro, "No claim has been made yet.", items)
}

pub fn attention(content: &Content) -> Result<Page> {
    let rows = overview::attention(content)?.into_iter().flat_map(|(title, rows)| {
        rows.into_iter().map(move |row| Row { facets: vec![("reason", vec![title.to_owned()])], ..row })
    });
    let intro = "All that the overview counts, most urgent first. An item is listed once for each reason.";
    Ok(list("index", "Needs attention", intro, "Nothing is open, contested or in doubt.", rows.collect()))
}

/// The address of a list with one filter chosen.
pub fn filtered(list: &str, facet: &str, value: &str) -> String {
    format!("{list}.html#{facet}={}", utf8_percent_encode(&facet_value(value), NON_ALPHANUMERIC))
}

fn list(section: &'static str, title: &str, intro: &str, when_empty: &str, items: Vec<Row>) -> Page {
    let names = items.first().into_iter().flat_map(|item| &item.facets).map(|(name, _)| *name);
    let filters: Vec<Value> = names.filter_map(|name| filter(name, &items)).collect();
    let data = json!({
        "title": title, "intro": intro, "when_empty": when_empty, "step": STEP, "filters": filters, "items": items,
    });
    Page::new("list.html", section, data)
}

/// The values of one facet with their counts. Those that have an order come in that of the list.
fn filter(name: &str, items: &[Row]) -> Option<Value> {
    let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
    for (_, values) in items.iter().flat_map(|item| &item.facets).filter(|(facet, _)| *facet == name) {
        for value in values {
            let place = counts.len();
            counts.entry(value).or_insert((place, 0)).1 += 1;
        }
    }
    let mut options: Vec<_> = counts.into_iter().collect();
    let is_ordered = matches!(name, "reason" | "severity" | "state" | "standing");
    options.sort_by_key(|(value, (place, _))| (is_ordered.then_some(*place), *value));
    let options: Vec<_> = options.into_iter().map(|(value, (_, count))| (value, count)).collect();
    (!options.is_empty()).then(|| json!({"name": name, "options": options}))
}
