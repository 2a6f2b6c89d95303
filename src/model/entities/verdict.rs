//! Verdicts on concerns, which the log and the tools call dispositions.

use super::declare::entity;
use super::{Concern, Evidence, HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::vocabulary::{Disposition, EvidenceKind, Pass};

entity! {
    /// One subsystem's answer to one concern. Its id is `<subsystem>:<concern>`.
    Verdict = Disposition {
        set subsystem_id: Id<Subsystem>,
        set concern_code: Id<Concern>,
        set classification: Option<Disposition>,
        set rationale: Option<String>,
        set evidence_ids: Vec<Id<Evidence>>,
        set evidence_quality: Option<EvidenceKind>,
        /// It holds only while one fragile thing does.
        set linchpin_dependent: bool,
        set pass_type: Option<Pass>,
        from recorded: Provenance = Provenance::read,
    }
}

impl HasProvenance for Verdict {}

impl SurveyItem for Verdict {
    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        Some(&self.subsystem_id)
    }

    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().collect()
    }
}
