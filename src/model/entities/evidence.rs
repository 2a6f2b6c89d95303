//! Evidence: a citation of code under an id.

use super::declare::entity;
use super::{HasProvenance, Id, Provenance, SurveyItem};
use crate::model::cited::Cited;
use crate::model::vocabulary::EvidenceKind;

entity! {
    /// Its id is `ev-…`.
    Evidence = Evidence {
        set kind: Option<EvidenceKind>,
        set note: Option<String>,
        /// When the code moves, its new place is stamped over this.
        stamp cited: Option<Cited>,
        from recorded: Provenance = Provenance::read,
    }
}

impl HasProvenance for Evidence {}
impl SurveyItem for Evidence {}

/// Evidence whose citation this release can read, and so can judge.
#[derive(Clone, Debug)]
pub struct CitedEvidence {
    pub id: Id<Evidence>,
    pub kind: EvidenceKind,
    pub note: Option<String>,
    pub cited: Cited,
    pub recorded_at: String,
}

impl Evidence {
    pub fn into_cited(self) -> Option<CitedEvidence> {
        Some(CitedEvidence {
            id: self.id,
            kind: self.kind.unwrap_or(EvidenceKind::PatternMatched),
            note: self.note,
            cited: self.cited?,
            recorded_at: self.recorded.at.unwrap_or_default(),
        })
    }
}

impl CitedEvidence {
    /// Whether this shows nothing that `earlier` did not, whatever its id.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let is_same_code =
            self.cited.file_path == earlier.cited.file_path && self.cited.same_text(&earlier.cited);
        let adds_a_note = self.note.is_some() && self.note != earlier.note;
        self.id == earlier.id || (is_same_code && self.kind == earlier.kind && !adds_a_note)
    }
}
