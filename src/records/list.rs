//! One short entry for each record.

use serde::Serialize;

use super::lookup;
use crate::model::Result;
use crate::model::record::{Anchor, Status};
use crate::store::{Ref, RefKind, Store};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    concept_id: String,
    title: Option<String>,
    description: Option<String>,
    status: Status,
    anchors: Vec<Anchor>,
}

pub fn entry(store: &Store, id: &str) -> Result<Entry> {
    let Some(summary) = store.summary(id)? else { return Err(lookup::not_found(store, id)?) };
    let anchor = |Ref { target, symbol, .. }| Anchor { file: target, symbol };
    Ok(Entry {
        concept_id: summary.id,
        title: summary.title,
        description: summary.description,
        status: summary.status,
        anchors: store.refs_from(id, RefKind::Anchor)?.into_iter().map(anchor).collect(),
    })
}
