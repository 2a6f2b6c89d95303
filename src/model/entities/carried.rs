//! Findings that were carried over from an archived survey.

use super::declare::entity;
use super::{Evidence, Finding, HasProvenance, Id, Provenance, SurveyItem};
use crate::model::vocabulary::{CarriedOutcome, ResolutionState, Severity};

entity! {
    /// Its id is `<generation of the archive>:<id there>`.
    CarriedFinding = Carried {
        set source_generation: String,
        set source_id: String,
        stamp symptom: String,
        stamp root_cause: String,
        stamp severity: Option<Severity>,
        stamp business_context: Option<String>,
        stamp source_subsystem_id: Option<String>,
        stamp source_state: Option<ResolutionState>,
        /// Where its evidence was, as `path[:lines]`.
        stamp locations: Vec<String>,
        /// Why it was carried.
        stamp reason: Option<String>,
        set outcome: Option<CarriedOutcome>,
        set successor_id: Option<Id<Finding>>,
        stamp rationale: Option<String>,
        add evidence_ids: Vec<Id<Evidence>>,
        from recorded: Provenance = Provenance::read,
    }
}

impl CarriedFinding {
    pub fn id_of(source_generation: &str, source_id: &str) -> Id<Self> {
        Id::new(format!("{source_generation}:{source_id}"))
    }
}

impl HasProvenance for CarriedFinding {}

impl SurveyItem for CarriedFinding {
    fn headline(&self) -> Option<&str> {
        Some(&self.symptom)
    }

    fn is_closed(&self) -> bool {
        self.outcome.is_some()
    }

    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().collect()
    }

    /// Its evidence only says how it was settled.
    fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
        Vec::new()
    }
}
