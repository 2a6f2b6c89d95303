//! The records that wait for a person's approval. They are no steps, as an agent must not approve its own.

use schemars::JsonSchema;
use serde::Serialize;

use crate::knowledge::reader::Knowledge;
use crate::model::Result;
use crate::model::record::Status;
use crate::records::lookup;
use crate::search::opening;
use crate::store::RecordFilter;

/// How many proposals are listed.
const MOST_LISTED: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Proposals {
    pub total: usize,
    /// Those that have waited longest, 10 at most.
    pub items: Vec<Proposal>,
}

#[derive(Serialize, JsonSchema)]
pub struct Proposal {
    pub id: String,
    pub title: Option<String>,
    pub by: Option<String>,
}

impl Knowledge<'_> {
    /// `None` if there are none.
    pub fn proposals(&self) -> Result<Option<Proposals>> {
        let store = self.base.store();
        let mut all =
            store.summaries(RecordFilter { statuses: &[Status::Proposed], ..RecordFilter::default() })?;
        all.sort_by(|a, b| a.generated_at.cmp(&b.generated_at));
        let mut items = Vec::new();
        for summary in all.iter().take(MOST_LISTED) {
            let record = lookup::record(store, &summary.id)?;
            let (title, by) = (record.title().map(opening), record.generated_by().map(opening));
            items.push(Proposal { id: record.id, title, by });
        }
        Ok((!all.is_empty()).then_some(Proposals { total: all.len(), items }))
    }
}
