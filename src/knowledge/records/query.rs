//! Records found by their wording.

use schemars::JsonSchema;
use serde::Serialize;

use crate::knowledge::Knowledge;
use crate::model::record::Status;
use crate::model::served::{Assessment, Whole};
use crate::model::{Key, Result};
use crate::search::Hits;
use crate::store::Store;

/// With no more hits than this, all are examined, so that the total is exact.
const EXAMINED_WHOLE: usize = 100;

/// A record that `query` found, with its body.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundRecord {
    pub concept_id: String,
    pub title: Option<String>,
    pub description: Option<String>,
    #[serde(flatten)]
    pub assessment: Assessment,
    body: String,
}

impl From<Whole> for FoundRecord {
    fn from(Whole { record, assessment }: Whole) -> Self {
        Self {
            title: record.title().map(str::to_owned),
            description: record.description().map(str::to_owned),
            assessment,
            body: record.body().to_owned(),
            concept_id: record.id,
        }
    }
}

/// The ids of the best `wanted` hits or more, and the total, without any superseded record that has a
/// head among the hits. In a long listing the total still counts those that were not reached.
pub fn without_replaced(
    store: &Store,
    knowledge: &Knowledge,
    hits: &Hits,
    wanted: usize,
) -> Result<(Vec<String>, usize)> {
    let is_replaced = |id: &str| -> Result<bool> {
        if store.summary(id)?.is_none_or(|summary| summary.status != Status::Superseded)
            || knowledge.nothing_stands(id)?
        {
            return Ok(false);
        }
        knowledge
            .heads(id)?
            .into_iter()
            .try_fold(false, |any, head| Ok(any || hits.contains(&Key::record(head))?))
    };
    let (mut kept, mut examined) = (Vec::new(), 0);
    while kept.len() <= wanted && examined < hits.total() {
        let enough =
            if hits.total() <= EXAMINED_WHOLE { EXAMINED_WHOLE } else { wanted.saturating_mul(3) / 2 + 1 };
        let batch = enough.max(examined);
        for key in hits.page(examined, batch)? {
            if !is_replaced(&key.id)? {
                kept.push(key.id);
            }
        }
        examined = examined.saturating_add(batch).min(hits.total());
    }
    let total = hits.total() - examined + kept.len();
    Ok((kept, total))
}
