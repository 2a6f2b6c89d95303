//! The part of the base for which steps are asked: one subsystem, or all of it.

use crate::knowledge::reader::Knowledge;
use crate::model::entities::{Subsystem, SurveyEntity};
use crate::model::{EntityType, Id, Item, Key, Result};
use crate::store::Store;
use crate::store::survey::Filter;

pub struct Scope<'a> {
    pub knowledge: &'a Knowledge<'a>,
    pub only: Option<Id<Subsystem>>,
}

impl Scope<'_> {
    pub fn store(&self) -> &Store {
        self.knowledge.base.store()
    }

    pub fn filter<'f>(&'f self, state: Option<&'f str>) -> Filter<'f> {
        Filter { subsystem_id: self.only.as_deref(), state, ..Filter::default() }
    }

    /// The entities of a kind, in one state or in any, the most pressing first.
    pub fn list<E: EntityType>(&self, state: Option<&str>) -> Result<Vec<E>> {
        let ids = self.store().survey_ids(E::KIND, self.filter(state))?;
        ids.into_iter().filter_map(|id| self.store().get(&Id::new(id)).transpose()).collect()
    }

    /// The item, if it is in scope.
    pub fn item(&self, key: &Key) -> Result<Option<Item>> {
        let belongs = |item: &Item, only: &Id<Subsystem>| match item {
            Item::Survey(SurveyEntity::Subsystem(subsystem), _) => subsystem.id == *only,
            Item::Survey(SurveyEntity::Concern(_), _) => true,
            Item::Survey(SurveyEntity::Seam(seam), _) => seam.parties().contains(&only),
            Item::Survey(SurveyEntity::Term(term), _) => term.subsystem_ids.contains(only),
            _ => item.subsystem_id() == Some(only),
        };
        Ok(self.knowledge.item(key)?.filter(|item| self.only.as_ref().is_none_or(|only| belongs(item, only))))
    }
}
