//! A few words on each record.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Result;
use crate::model::record::{Anchor, Status, Summary};
use crate::records::lookup;
use crate::store::{Ref, RefKind, Store};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedRecord {
    pub concept_id: String,
    pub title: Option<String>,
    description: Option<String>,
    pub status: Status,
    anchors: Vec<Anchor>,
}

impl ListedRecord {
    pub fn read(store: &Store, id: &str) -> Result<Self> {
        let Some(Summary { id, title, description, status, .. }) = store.summary(id)? else {
            return Err(lookup::not_found(store, id)?);
        };
        let anchor = |Ref { target, symbol, .. }| Anchor { file: target, symbol, ..Anchor::default() };
        let anchors = store.refs_from(&id, RefKind::Anchor)?.into_iter().map(anchor).collect();
        Ok(Self { concept_id: id, title, description, status, anchors })
    }
}
