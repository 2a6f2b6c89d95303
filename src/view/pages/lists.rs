//! The lists that can be filtered: records, findings, claims, and what needs attention.

use std::cmp::Reverse;
use std::collections::HashMap;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Page, attention};
use crate::model::entities::{Finding, SurveyEntity};
use crate::model::record::Record;
use crate::model::vocabulary::ResolutionState;
use crate::model::{Item, Kind, Result};
use crate::view::content::Content;
use crate::view::rows::{Row, facet_value};

/// Every row is in the page, and this many more are laid out at a time.
const STEP: usize = 100;

/// Newest first, and those that no longer speak for the project last.
pub fn records_in_order<'c>(content: &'c Content) -> Vec<(&'c Item, &'c Record)> {
    let mut records: Vec<_> = content.records().collect();
    records.sort_by_key(|(item, record)| (!item.is_live(), Reverse(record.generated_at())));
    records
}

/// Open ones first and closed ones last, and the worst first among each.
pub fn findings_in_order<'c>(content: &'c Content) -> Vec<&'c Item> {
    let mut findings: Vec<&Item> = content.all(Kind::Finding).collect();
    findings.sort_by_key(|item| {
        let Item::Survey(SurveyEntity::Finding(Finding { state, severity, .. }), _) = item else {
            return None;
        };
        Some((state.is_closed(), *state != ResolutionState::Open, severity.is_none(), *severity))
    });
    findings
}

pub fn claims_in_order<'c>(content: &'c Content) -> Vec<&'c Item> {
    let mut claims: Vec<&Item> = content.all(Kind::Claim).collect();
    claims.sort_by_key(|item| (!item.is_live(), item.subsystem_id()));
    claims
}

pub fn records(content: &Content) -> Result<Page> {
    content.prepare(&[Kind::Record])?;
    let rows = content.rows(records_in_order(content).into_iter().map(|(item, _)| item))?;
    let intro =
        "Decisions, facts, risks and questions, newest first. Replaced and rejected ones follow the rest.";
    Ok(list(
        "records",
        "Records",
        intro,
        "There are no records yet. `fieldbook write-decision` makes one.",
        rows,
    ))
}

pub fn findings(content: &Content) -> Result<Page> {
    content.prepare(&[Kind::Finding])?;
    let intro = "Defects with the code that shows them. Open ones come first, worst first.";
    let when_empty = "No finding has been filed. That does not show that there are no defects.";
    Ok(list("findings", "Findings", intro, when_empty, content.rows(findings_in_order(content))?))
}

pub fn claims(content: &Content) -> Result<Page> {
    content.prepare(&[Kind::Claim])?;
    let intro = "What the survey says about the code, each with its evidence.";
    Ok(list(
        "claims",
        "Claims",
        intro,
        "No claim has been made yet.",
        content.rows(claims_in_order(content))?,
    ))
}

pub fn attention(content: &Content) -> Result<Page> {
    let rows = attention::groups(content)?.into_iter().flat_map(|(title, rows)| {
        rows.into_iter().map(move |row| Row { facets: Vec::new(), ..row }.facet("reason", [title]))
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
    let is_ordered = matches!(name, "reason" | "month" | "severity" | "state" | "standing");
    options.sort_by_key(|(value, (place, _))| (is_ordered.then_some(*place), *value));
    let options: Vec<_> = options.into_iter().map(|(value, (_, count))| (value, count)).collect();
    (!options.is_empty()).then(|| json!({"name": name, "options": options}))
}
