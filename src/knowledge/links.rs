//! A record's neighbours in the graph of records, by indexed look-ups.

use super::reader::Knowledge;
use crate::format::links::linked_id;
use crate::model::Result;
use crate::model::record::Record;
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

/// Where the links in one record's body lead.
pub struct LinkTargets {
    id: String,
    /// The file that the record was imported from, without its extension.
    origin: Option<String>,
    /// The same for each neighbour that was imported, with its id.
    imported_neighbours: Vec<(String, String)>,
}

impl LinkTargets {
    /// The id of the record that a link names. An imported body keeps the links of its file, which lead to
    /// the files that its neighbours were imported from.
    pub fn find(&self, destination: &str) -> Option<String> {
        let file = self.origin.as_ref().and_then(|origin| linked_id(origin, destination));
        let imported = self.imported_neighbours.iter().find(|(origin, _)| Some(origin) == file.as_ref());
        imported.map(|(_, id)| id.clone()).or_else(|| linked_id(&self.id, destination))
    }
}

fn origin(record: &Record) -> Option<String> {
    let [_, resource] = record.sources().next()?;
    Some(resource.rsplit_once('.')?.0.to_owned()).filter(|_| !resource.contains("://"))
}

impl Knowledge<'_> {
    pub fn link_targets(&self, record: &Record) -> Result<LinkTargets> {
        let mut targets =
            LinkTargets { id: record.id.clone(), origin: origin(record), imported_neighbours: vec![] };
        if targets.origin.is_some() {
            let Links { replaces, replaced_by, links_to, .. } = self.links(&record.id)?;
            for id in [replaces, replaced_by, links_to].concat() {
                let file = self.base.store().record(&id)?.as_ref().and_then(origin);
                targets.imported_neighbours.extend(file.map(|file| (file, id)));
            }
        }
        Ok(targets)
    }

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
