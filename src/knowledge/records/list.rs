//! A few words on each record.

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::period::Period;
use crate::model::Result;
use crate::model::record::{Anchor, Status, Summary};
use crate::records::lookup;
use crate::store::{RecordFilter, Ref, RefKind, Store};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedRecord {
    pub concept_id: String,
    pub title: Option<String>,
    description: Option<String>,
    pub status: Status,
    anchors: Vec<Anchor>,
    /// When it was written.
    pub at: Option<String>,
    /// Who wrote it.
    pub by: Option<String>,
}

impl ListedRecord {
    pub fn read(store: &Store, id: &str) -> Result<Self> {
        let Some(Summary { id, title, description, status, generated_at: at, generated_by: by, .. }) =
            store.summary(id)?
        else {
            return Err(lookup::not_found(store, id)?);
        };
        let anchor = |Ref { target, symbol, .. }| Anchor { file: target, symbol, ..Anchor::default() };
        let anchors = store.refs_from(&id, RefKind::Anchor)?.into_iter().map(anchor).collect();
        Ok(Self { concept_id: id, title, description, status, anchors, at, by })
    }
}

/// The records that pass `filter` and were written in `period`, by id.
pub fn ids(store: &Store, filter: RecordFilter, period: Period) -> Result<Vec<String>> {
    if period.is_unbounded() {
        return store.record_ids(filter);
    }
    let summaries = store.summaries(filter)?.into_iter();
    Ok(summaries.filter(|one| period.contains(one.generated_at.as_deref())).map(|one| one.id).collect())
}
