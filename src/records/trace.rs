//! How a position came about: the records around one, in the order in which they were written.

use serde_json::{Value, json};

use super::edges::{self, Edge, Reached};
use super::lookup;
use super::standing::Standings;
use crate::model::{Result, time};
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

/// One step of a trace. What was rejected or superseded comes whole, since that is the history.
pub fn entry(
    store: &Store,
    standings: &Standings,
    Reached { summary, depth, via }: &Reached,
) -> Result<Value> {
    let record = lookup::record(store, &summary.id)?;
    let assessment = standings.assess(&record)?;
    Ok(json!({
        "conceptId": record.id, "at": record.generated_at(), "status": record.status(), "title": record.title(),
        "depth": depth, "via": via, "standing": assessment.standing, "warnings": assessment.warnings,
        "body": record.body(),
    }))
}
