//! Whether the records on which a record depends still hold.

use super::Knowledge;
use crate::model::link::TypedLink;
use crate::model::record::Status;
use crate::model::{Breakage, BrokenDependency, Result, Warning};
use crate::store::Relation;

impl Knowledge<'_> {
    /// The typed links from and to a record.
    pub fn typed_links(&self, id: &str) -> Result<Vec<TypedLink>> {
        Ok(self.base.store().relations(id)?.iter().filter_map(Relation::typed_link).collect())
    }

    fn is_violated(&self, id: &str) -> Result<bool> {
        let Some(record) = self.base.store().record(id)? else { return Ok(false) };
        Ok(self
            .check_warnings(&record.checks())
            .iter()
            .any(|warning| matches!(warning, Warning::Violated(_))))
    }

    /// Names the direct dependencies of `id` that are broken. `relations` are its own.
    pub(super) fn dependency_warning(&self, id: &str, relations: &[Relation]) -> Result<Option<Warning>> {
        let needed = |relation: &Relation| {
            let via = relation.typed_link()?;
            let (_, other) = via.dependence().filter(|(dependant, _)| *dependant == id)?;
            Some((other.to_owned(), relation.other_status?, via))
        };
        let needed: Vec<_> = relations.iter().filter_map(needed).collect();
        // A record that replaces its dependency, or also depends on the replacement, has caught up.
        let has_followed = |head: &String| {
            head == id || needed.iter().any(|(other, status, _)| other == head && status.standing().is_live())
        };
        let mut dependencies: Vec<BrokenDependency> = Vec::new();
        for (other, status, via) in &needed {
            let state = match status {
                Status::Rejected => Breakage::Rejected,
                Status::Superseded if !self.heads(other)?.iter().any(has_followed) => Breakage::Superseded,
                Status::Superseded => continue,
                _ if self.is_violated(other)? => Breakage::Violated,
                _ => continue,
            };
            if dependencies.iter().all(|named| named.concept_id != *other) {
                dependencies.push(BrokenDependency { concept_id: other.clone(), state, via: via.clone() });
            }
        }
        Ok((!dependencies.is_empty()).then_some(Warning::BrokenDependency { dependencies }))
    }
}
