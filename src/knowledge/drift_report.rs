//! How many items rest on code that has changed, as `doctor` reports it.

use schemars::JsonSchema;
use serde::Serialize;

use super::next_steps::Drifted;
use super::reader::Knowledge;
use crate::model::{Kind, Result};
use crate::search::opening;

#[derive(Serialize, JsonSchema)]
pub struct DriftReport {
    pub count: usize,
    /// The most important first. A reply with a budget lists only some.
    pub items: Vec<DriftedItem>,
}

#[derive(Serialize, JsonSchema)]
pub struct DriftedItem {
    pub kind: Kind,
    pub id: String,
    pub title: String,
    /// Where its changed code is now, or else where it was.
    pub at: Vec<String>,
}

impl Knowledge<'_> {
    pub fn drift_report(&self, most: Option<usize>) -> Result<DriftReport> {
        let listed = |Drifted { item, citations }: &Drifted| DriftedItem {
            kind: item.kind(),
            id: item.id().to_owned(),
            title: opening(item.title()),
            at: citations
                .iter()
                .map(|one| one.place().map_or(one.label.clone(), |at| at.to_string()))
                .collect(),
        };
        let all = self.drifted()?;
        Ok(DriftReport {
            count: all.len(),
            items: all.iter().take(most.unwrap_or(usize::MAX)).map(listed).collect(),
        })
    }
}
