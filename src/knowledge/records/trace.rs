//! How a position came about: the records around one, in the order in which they were written.

use schemars::JsonSchema;
use serde::Serialize;

use crate::knowledge::Knowledge;
use crate::model::record::{Standing, Status};
use crate::model::{Result, Warning, time};
use crate::records::edges::{self, Edge, Reached};
use crate::records::lookup;
use crate::store::Store;

pub const DEFAULT_DEPTH: usize = 3;

/// Links are left out because they soon reach the whole base, and a history is not a neighbourhood.
const DEFAULT_EDGES: [Edge; 3] = [Edge::Supersession, Edge::Anchor, Edge::Source];

pub fn trace(store: &Store, root: &str, edges: &[Edge], depth: usize) -> Result<Vec<Reached>> {
    let mut reached = edges::walk(store, root, if edges.is_empty() { &DEFAULT_EDGES } else { edges }, depth)?;
    reached.sort_by_cached_key(|Reached { summary, depth, .. }| {
        (summary.generated_at.as_deref().and_then(time::parse), *depth, summary.id.clone())
    });
    Ok(reached)
}

/// One record of a trace. What was rejected or superseded comes whole, since that is the history.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TracedRecord {
    pub concept_id: String,
    /// When it was written.
    pub at: Option<String>,
    pub status: Status,
    pub title: Option<String>,
    /// How many steps it is from the record that was asked about.
    depth: usize,
    pub via: Vec<Edge>,
    standing: Standing,
    pub warnings: Vec<Warning>,
    pub body: String,
}

impl TracedRecord {
    pub fn read(
        store: &Store,
        knowledge: &Knowledge,
        Reached { summary, depth, via }: Reached,
    ) -> Result<Self> {
        let record = lookup::record(store, &summary.id)?;
        let assessment = knowledge.assess(&record)?;
        Ok(Self {
            concept_id: summary.id,
            at: record.generated_at().map(str::to_owned),
            status: record.status(),
            title: record.title().map(str::to_owned),
            depth,
            via,
            standing: assessment.standing,
            warnings: assessment.warnings,
            body: record.body().to_owned(),
        })
    }
}
