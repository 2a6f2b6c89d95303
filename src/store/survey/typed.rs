//! Reads survey entities as their types.

use crate::model::cited::Cited;
use crate::model::entities::{CitedEvidence, Evidence, Finding, Narrative, Seam, Subsystem, SurveyEntity};
use crate::model::{Entity, EntityType, Id, Key, Result};
use crate::store::Store;

impl Store {
    pub fn get<E: EntityType>(&self, id: &Id<E>) -> Result<Option<E>> {
        Ok(self.entity(E::KIND, id)?.as_ref().map(E::read))
    }

    /// The entity of any kind but a record.
    pub fn survey_entity(&self, key: &Key) -> Result<Option<SurveyEntity>> {
        Ok(self.entity(key.kind, &key.id)?.and_then(|entity| SurveyEntity::read(key.kind, &entity)))
    }

    /// All of a kind, by id.
    pub fn list<E: EntityType>(&self) -> Result<Vec<E>> {
        Ok(self.entities(E::KIND)?.iter().map(E::read).collect())
    }

    /// Those of a kind that belong to one subsystem, by id.
    pub fn list_in<E: EntityType>(&self, subsystem_id: &Id<Subsystem>) -> Result<Vec<E>> {
        Ok(self.entities_in(E::KIND, subsystem_id)?.iter().map(E::read).collect())
    }

    /// Those of `ids` that this checkout holds, and whose citations this release can read.
    pub fn cited_evidence<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a Id<Evidence>>,
    ) -> Result<Vec<CitedEvidence>> {
        let load = |id| self.get(id).map(|found| found.and_then(Evidence::into_cited));
        ids.into_iter().filter_map(|id| load(id).transpose()).collect()
    }

    /// The citation as the evidence was first recorded, whatever `reanchor` has made of it since.
    pub fn first_citation(&self, id: &Id<Evidence>) -> Result<Option<Cited>> {
        let mut first = Entity::default();
        if let Some(step) = self.history(Evidence::KIND, id)?.steps().first() {
            first.advance(&step.event_id, step.change.clone());
        }
        Ok(Evidence::read(&first).cited)
    }

    /// The overview of the whole project.
    pub fn overview(&self) -> Result<Option<Narrative>> {
        self.get(&Narrative::overview_id())
    }

    /// See [`Finding::is_provisional`].
    pub fn is_provisional(&self, finding: &Finding) -> Result<bool> {
        let subsystem = finding.subsystem_id.as_ref().map(|id| self.get(id)).transpose()?.flatten();
        Ok(finding.is_provisional(|_| subsystem.map(|subsystem| subsystem.status)))
    }

    /// See [`Seam::is_assessable`].
    pub fn is_assessable(&self, seam: &Seam) -> Result<bool> {
        let parties = [self.get(&seam.party_a)?, self.get(&seam.party_b)?];
        Ok(seam.is_assessable(|id| {
            parties.iter().flatten().find(|party| party.id == *id).map(|party| party.status)
        }))
    }
}
