//! Claims, and the challenges that claims and findings meet.

use serde::{Deserialize, Serialize};

use super::declare::entity;
use super::field::writable;
use super::{Evidence, HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::check::Checks;
use crate::model::vocabulary::{ChallengeOutcome, ClaimState, EpistemicKind};

entity! {
    /// A statement about the code that rests on evidence. Its id is given, or else `claim-…`.
    Claim = Claim {
        set claim_key: Option<String>,
        set statement: String,
        set epistemic_kind: Option<EpistemicKind>,
        set subsystem_id: Option<Id<Subsystem>>,
        set subject_type: Option<String>,
        set subject_id: Option<String>,
        set checks: Checks,
        set state: ClaimState,
        set supersedes: Option<Id<Claim>>,
        add superseded_by: Vec<Id<Claim>>,
        stamp closed_reason: Option<String>,
        add evidence_ids: Vec<Id<Evidence>>,
        add closing_evidence_ids: Vec<Id<Evidence>>,
        add challenges: Vec<Challenge>,
        from recorded: Provenance = Provenance::read,
    }
}

/// One attempt to disprove a claim or a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    pub challenge: String,
    pub outcome: ChallengeOutcome,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence_ids: Vec<Id<Evidence>>,
    pub at: String,
    pub by: String,
}

writable!(Challenge);

impl Claim {
    /// The topic on which one claim is current.
    pub fn key(&self) -> &str {
        self.claim_key.as_deref().unwrap_or(&self.id)
    }

    pub fn last_challenge(&self) -> Option<ChallengeOutcome> {
        self.challenges.last().map(|challenge| challenge.outcome)
    }
}

impl HasProvenance for Claim {}

impl SurveyItem for Claim {
    fn headline(&self) -> Option<&str> {
        Some(&self.statement)
    }

    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        self.subsystem_id.as_ref()
    }

    fn is_closed(&self) -> bool {
        self.state != ClaimState::Current
    }

    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().chain(&self.closing_evidence_ids).collect()
    }

    fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
        self.evidence_ids.iter().filter(|_| !self.is_closed()).collect()
    }
}
