//! A codebase's own words.

use super::declare::entity;
use super::{Edit, Evidence, HasProvenance, Id, Provenance, Subsystem, SurveyItem};

entity! {
    /// Its id is the word itself.
    Term = Term {
        set gloss: String,
        add subsystem_ids: Vec<Id<Subsystem>>,
        add evidence_ids: Vec<Id<Evidence>>,
        from recorded: Provenance = Provenance::read,
    }
}

impl Edit<Term> {
    /// Drops the evidence that the writer has seen, but for `kept`. What other branches add still stands.
    pub fn keep_only_evidence(self, kept: &[Id<Evidence>]) -> Self {
        self.stamp::<Vec<Id<Evidence>>>("evidence_ids", kept)
    }
}

impl HasProvenance for Term {}

impl SurveyItem for Term {
    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().collect()
    }
}
