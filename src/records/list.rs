//! One short entry for each record.

use serde_json::{Value, json};

use super::lookup;
use crate::model::Result;
use crate::model::record::Anchor;
use crate::store::{Ref, RefKind, Store};

pub fn entry(store: &Store, id: &str) -> Result<Value> {
    let Some(summary) = store.summary(id)? else { return Err(lookup::not_found(store, id)?) };
    let anchor = |Ref { target, symbol, .. }| Anchor { file: target, symbol, ..Anchor::default() };
    let anchors: Vec<Anchor> = store.refs_from(id, RefKind::Anchor)?.into_iter().map(anchor).collect();
    Ok(json!({
        "conceptId": summary.id, "title": summary.title, "description": summary.description,
        "status": summary.status, "anchors": anchors,
    }))
}
