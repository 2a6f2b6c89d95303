//! The links between records that say how the two are related.
//!
//! Each is a row of `record_refs` of the kind `link`, with the name of the relation as its `symbol`.

use super::Store;
use crate::model::Result;
use crate::model::link::TypedLink;
use crate::model::record::Status;

/// The name of the relation from a proposal to a record that it would supersede.
pub(super) const PROPOSAL: &str = "would_supersede";

/// A link as its source declares it.
#[derive(Clone, Debug)]
pub struct Relation {
    pub source: String,
    pub target: String,
    name: String,
    /// Of the record at the far end from the one that was asked about. `None` if there is no such record.
    pub other_status: Option<Status>,
}

impl Relation {
    /// Whether its source would supersede its target.
    pub fn is_proposal(&self) -> bool {
        self.name == PROPOSAL
    }

    pub fn typed_link(&self) -> Option<TypedLink> {
        Some(TypedLink {
            source: self.source.clone(),
            rel: self.name.parse().ok()?,
            target: self.target.clone(),
        })
    }

    pub fn is_other_live(&self) -> bool {
        self.other_status.is_some_and(|status| status.standing().is_live())
    }
}

impl Store {
    /// The relations from and to a record, by source and target.
    pub fn relations(&self, id: &str) -> Result<Vec<Relation>> {
        let sql = "SELECT l.concept_id, target, symbol, status
                   FROM record_refs l LEFT JOIN records r ON r.concept_id = target
                   WHERE l.concept_id = ?1 AND kind = 'link' AND symbol <> ''
                   UNION ALL SELECT concept_id, target, symbol, status
                   FROM record_refs CROSS JOIN records USING (concept_id)
                   WHERE kind = 'link' AND target = ?1 AND symbol <> ''";
        let mut relations: Vec<Relation> = self.all(sql, [id], |row| {
            let other_status = row.get_ref(3)?.as_str_or_null()?.and_then(|status| status.parse().ok());
            Ok(Relation { source: row.get(0)?, target: row.get(1)?, name: row.get(2)?, other_status })
        })?;
        relations.retain(|relation| relation.source != relation.target);
        relations.sort_by(|a, b| (&a.source, &a.target, &a.name).cmp(&(&b.source, &b.target, &b.name)));
        Ok(relations)
    }
}
