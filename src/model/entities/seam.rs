//! Seams between subsystems.

use super::declare::entity;
use super::{HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::vocabulary::SubsystemStatus;

entity! {
    /// What two subsystems share, and what each does with it. Its id is given.
    Seam = Seam {
        set shared_object: Option<String>,
        set party_a: Id<Subsystem>,
        set party_b: Id<Subsystem>,
        set a_reads: Option<String>,
        set a_writes: Option<String>,
        set b_reads: Option<String>,
        set b_writes: Option<String>,
        set ordering_assumption: Option<String>,
        set notes: Option<String>,
        from recorded: Provenance = Provenance::read,
    }
}

impl Seam {
    pub fn parties(&self) -> [&Id<Subsystem>; 2] {
        [&self.party_a, &self.party_b]
    }

    /// Whether both parties are mapped.
    pub fn is_assessable(
        &self,
        mut status_of: impl FnMut(&Id<Subsystem>) -> Option<SubsystemStatus>,
    ) -> bool {
        self.parties().into_iter().all(|party| status_of(party) == Some(SubsystemStatus::Mapped))
    }
}

impl HasProvenance for Seam {}

impl SurveyItem for Seam {
    fn headline(&self) -> Option<&str> {
        self.shared_object.as_deref()
    }
}
