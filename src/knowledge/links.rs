//! A record's neighbours in the graph of records, by indexed look-ups.

use super::reader::Knowledge;
use crate::model::Result;
use crate::store::RefKind;

/// The records that are one step from a record, each list sorted. A record that is named need not exist.
#[derive(Debug, Default)]
pub struct Links {
    /// What it directly replaces, whichever of the two records says so.
    pub replaces: Vec<String>,
    /// What directly replaces it.
    pub replaced_by: Vec<String>,
    /// What its body or its `strauss_links` name.
    pub links_to: Vec<String>,
    pub linked_from: Vec<String>,
}

impl Knowledge<'_> {
    pub fn links(&self, id: &str) -> Result<Links> {
        let store = self.base.store();
        Ok(Links {
            replaces: store.predecessors(id)?,
            replaced_by: store.successors(id)?.into_iter().map(|(id, _)| id).collect(),
            links_to: store.refs_from(id, RefKind::Link)?.into_iter().map(|link| link.target).collect(),
            linked_from: store.refs_to(id, RefKind::Link)?.into_iter().map(|link| link.from).collect(),
        })
    }
}
