//! The lists that can be filtered: records, findings and claims.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::{Value, json};

use super::Page;
use crate::model::{Kind, survey};
use crate::view::items::Item;
use crate::view::snapshot::Snapshot;

/// Every row is in the page, and this many more are laid out at a time.
const STEP: usize = 100;

pub fn records(snapshot: &Snapshot) -> Page {
    snapshot.prepare();
    let mut records: Vec<_> = snapshot.records.values().collect();
    records.sort_by_key(|record| (!record.standing().is_live(), Reverse(record.generated_at())));
    let items = records.into_iter().map(|record| snapshot.record_item(record)).collect();
    let lede =
        "Decisions, facts, risks and questions, newest first. Replaced and rejected ones follow the rest.";
    list("records", "Records", lede, "There are no records yet. `fieldbook write-decision` makes one.", items)
}

pub fn findings(snapshot: &Snapshot) -> Page {
    let items = snapshot.findings().into_iter().map(|it| snapshot.entity_item(Kind::Finding, it)).collect();
    let lede = "Defects with the code that shows them. Open ones come first, worst first.";
    list(
        "findings",
        "Findings",
        lede,
        "No finding has been filed. That does not show that there are no defects.",
        items,
    )
}

pub fn claims(snapshot: &Snapshot) -> Page {
    let mut claims: Vec<_> = snapshot.all(Kind::Claim).collect();
    claims.sort_by_key(|claim| (survey::claim_state(&claim.fields), claim.fields.str("subsystem_id")));
    let items = claims.into_iter().map(|it| snapshot.entity_item(Kind::Claim, it)).collect();
    let lede = "What the survey says about the code, each with its evidence.";
    list("claims", "Claims", lede, "No claim has been made yet.", items)
}

fn list(section: &'static str, title: &str, lede: &str, when_empty: &str, items: Vec<Item>) -> Page {
    let names = items.first().into_iter().flat_map(|item| &item.facets).map(|(name, _)| *name);
    let filters: Vec<Value> = names.filter_map(|name| filter(name, &items)).collect();
    let data = json!({
        "title": title, "lede": lede, "when_empty": when_empty, "step": STEP, "filters": filters, "items": items,
    });
    Page::new("list.html", section, data)
}

/// The values of one facet with their counts. Those that have an order come in that of the list.
fn filter(name: &str, items: &[Item]) -> Option<Value> {
    let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
    for (_, values) in items.iter().flat_map(|item| &item.facets).filter(|(facet, _)| *facet == name) {
        for value in values {
            let place = counts.len();
            counts.entry(value).or_insert((place, 0)).1 += 1;
        }
    }
    let mut options: Vec<_> = counts.into_iter().collect();
    let is_ordered = matches!(name, "severity" | "state" | "standing");
    options.sort_by_key(|(value, (place, _))| (is_ordered.then_some(*place), *value));
    let options: Vec<_> = options.into_iter().map(|(value, (_, count))| (value, count)).collect();
    (!options.is_empty()).then(|| json!({"name": name, "options": options}))
}
