//! Prose about a subsystem.

use super::declare::entity;
use super::{HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::vocabulary::NarrativeSection;

entity! {
    /// One section of a subsystem's prose. Its id is `<subsystem>:<section>`.
    Narrative = Narrative {
        set subsystem_id: Option<Id<Subsystem>>,
        set section: Option<NarrativeSection>,
        set body: String,
        from recorded: Provenance = Provenance::read,
    }
}

impl HasProvenance for Narrative {}

impl SurveyItem for Narrative {
    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        self.subsystem_id.as_ref()
    }
}
