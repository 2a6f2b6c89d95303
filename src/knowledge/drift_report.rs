//! How many items rest on code that has changed, or fail their checks, as `doctor` reports it.

use schemars::JsonSchema;
use serde::Serialize;

use super::next_steps::Drifted;
use super::reader::Knowledge;
use crate::model::check::CheckState;
use crate::model::{Item, Kind, Result};
use crate::search::opening;

#[derive(Serialize, JsonSchema)]
pub struct ItemReport {
    pub count: usize,
    /// The most important first. A reply with a budget lists only some.
    pub items: Vec<ReportedItem>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReportedItem {
    pub kind: Kind,
    pub id: String,
    pub title: String,
    /// Where its changed code is now, or else where it was. For checks, what each found.
    pub at: Vec<String>,
}

impl Knowledge<'_> {
    /// As [`Knowledge::drift_report`], for the items with a check that fails or cannot be evaluated.
    pub fn check_report(&self, most: Option<usize>) -> Result<ItemReport> {
        let keys = self.base.store().live_checks()?.into_iter().map(|(key, _)| key);
        let mut checked = keys.map(|key| self.indexed_item(&key)).collect::<Result<Vec<_>>>()?;
        checked.sort_by_cached_key(Item::importance);
        self.prepare_checks(checked.iter().map(Item::checks));
        let listed = |item: &Item| {
            let failing =
                self.check_results(item).into_iter().filter(|result| result.state != CheckState::Holds);
            let at: Vec<String> = failing.map(|result| result.to_string()).collect();
            (!at.is_empty()).then(|| ReportedItem {
                kind: item.kind(),
                id: item.id().to_owned(),
                title: opening(item.title()),
                at,
            })
        };
        let mut items: Vec<ReportedItem> = checked.iter().filter_map(listed).collect();
        let count = items.len();
        items.truncate(most.unwrap_or(usize::MAX));
        Ok(ItemReport { count, items })
    }

    pub fn drift_report(&self, most: Option<usize>) -> Result<ItemReport> {
        let listed = |Drifted { item, citations }: &Drifted| ReportedItem {
            kind: item.kind(),
            id: item.id().to_owned(),
            title: opening(item.title()),
            at: citations
                .iter()
                .map(|one| one.place().map_or(one.label.clone(), |at| at.to_string()))
                .collect(),
        };
        let all = self.drifted()?;
        Ok(ItemReport {
            count: all.len(),
            items: all.iter().take(most.unwrap_or(usize::MAX)).map(listed).collect(),
        })
    }
}
