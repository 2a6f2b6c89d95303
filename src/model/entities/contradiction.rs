//! Contradictions between records, claims or findings.

use super::declare::entity;
use super::{Evidence, HasProvenance, Id, Provenance, SurveyItem};
use crate::model::vocabulary::ContradictionResolution;
use crate::model::{Key, Kind};

entity! {
    /// Two records, claims or findings that cannot both be right. Its id is `conflict-…`.
    Contradiction = Contradiction {
        set a: String,
        set a_kind: Option<Kind>,
        set b: String,
        set b_kind: Option<Kind>,
        set conflict_type: String,
        set resolution: Option<ContradictionResolution>,
        stamp rationale: Option<String>,
        add evidence_ids: Vec<Id<Evidence>>,
        from recorded: Provenance = Provenance::read,
    }
}

impl Contradiction {
    /// `a` and `b`.
    pub fn parties(&self) -> [Key; 2] {
        [(self.a_kind, &self.a), (self.b_kind, &self.b)]
            .map(|(kind, id)| Key::new(kind.unwrap_or(Kind::Finding), id))
    }
}

impl HasProvenance for Contradiction {}

impl SurveyItem for Contradiction {
    fn headline(&self) -> Option<&str> {
        Some(&self.conflict_type)
    }

    fn is_closed(&self) -> bool {
        self.resolution.is_some()
    }

    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().collect()
    }

    /// Its evidence only says how it was settled.
    fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
        Vec::new()
    }
}
