//! Field notes.

use super::declare::entity;
use super::{Evidence, HasProvenance, Id, Provenance, SurveyItem};

entity! {
    /// A lead that is not yet a finding. Its id is `note-…`.
    Note = Note {
        set category: String,
        set observation: String,
        /// `path[:line]`
        set location: Option<String>,
        /// What came of it, which resolves it.
        set follow_up: Option<String>,
        add evidence_ids: Vec<Id<Evidence>>,
        from recorded: Provenance = Provenance::read,
    }
}

impl Note {
    pub fn file_path(&self) -> Option<&str> {
        self.location.as_deref()?.split(':').next()
    }
}

impl HasProvenance for Note {}

impl SurveyItem for Note {
    fn headline(&self) -> Option<&str> {
        Some(&self.observation)
    }

    fn is_closed(&self) -> bool {
        self.follow_up.is_some()
    }

    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().collect()
    }

    fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().filter(|_| !self.is_closed()).collect()
    }
}
