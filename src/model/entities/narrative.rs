//! Prose about a subsystem, or about the whole project.

use super::declare::entity;
use super::{HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::vocabulary::NarrativeSection;

entity! {
    /// One section of a subsystem's prose. Its id is `<subsystem>:<section>`. The project's overview is one
    /// too, with no subsystem.
    Narrative = Narrative {
        set subsystem_id: Option<Id<Subsystem>>,
        set section: Option<NarrativeSection>,
        set body: String,
        from recorded: Provenance = Provenance::read,
    }
}

impl Narrative {
    pub fn overview_id() -> Id<Self> {
        Id::new(NarrativeSection::Overview.as_str())
    }
}

impl HasProvenance for Narrative {}

impl SurveyItem for Narrative {
    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        self.subsystem_id.as_ref()
    }
}
