//! Findings, the steps in their lives, and their fixes.

use serde::{Deserialize, Serialize};

use super::declare::entity;
use super::field::writable;
use super::{Challenge, Evidence, HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::vocabulary::{ResolutionState, Severity, SubsystemStatus};

entity! {
    /// A defect with its evidence. Its id is given, or else `finding-…`, and can be a file's name.
    Finding = Finding {
        set symptom: String,
        set root_cause: String,
        set severity: Option<Severity>,
        set subsystem_id: Option<Id<Subsystem>>,
        set business_context: Option<String>,
        set state: ResolutionState,
        set duplicate_of: Option<Id<Finding>>,
        add evidence_ids: Vec<Id<Evidence>>,
        add closing_evidence_ids: Vec<Id<Evidence>>,
        add challenges: Vec<Challenge>,
        add resolutions: Vec<Resolution>,
        stamp fix: Option<Fix>,
        stamp fix_evidence_ids: Vec<Id<Evidence>>,
        stamp verification_evidence_ids: Vec<Id<Evidence>>,
        from recorded: Provenance = Provenance::read,
    }
}

/// One step in a finding's life after it was filed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The state that the step left the finding in.
    pub state: ResolutionState,
    pub note: String,
    /// Whether the step reopened a fix that had been verified.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regression: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence_ids: Vec<Id<Evidence>>,
    pub at: String,
    pub by: String,
}

/// The change that is said to fix a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// Absent if the change was not committed when it was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha: Option<String>,
    pub at: String,
    pub files: Vec<FixedFile>,
}

/// Enough of one file's change to know it again after a squash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedFile {
    pub file_path: String,
    /// The blobs before and after the change; absent where there was no such file.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Runs of lines that the file has only with the fix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub present: Vec<String>,
    /// Runs of lines that the file has only without it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<String>,
}

writable!(Resolution, Fix);

impl Finding {
    /// How often a verified fix has been reopened.
    pub fn regressions(&self) -> usize {
        self.resolutions.iter().filter(|step| step.regression).count()
    }

    /// Whether it was reopened after a verified fix, and is not closed again.
    pub fn is_regression(&self) -> bool {
        self.regressions() > 0 && !self.is_closed()
    }

    /// Whether the survey has not come far enough to vouch for it, given the status of its subsystem.
    pub fn is_provisional(&self, status_of: impl FnOnce(&Id<Subsystem>) -> Option<SubsystemStatus>) -> bool {
        self.subsystem_id
            .as_ref()
            .and_then(status_of)
            .is_none_or(|status| status.rung() < SubsystemStatus::Concerns)
    }
}

impl ResolutionState {
    /// Whether the defect is known to be in the code.
    pub fn is_defect(self) -> bool {
        matches!(self, Self::Open | Self::Accepted)
    }

    /// Whether a step to this state, after the `earlier` ones, brings back a defect whose fix was verified.
    pub fn reopens_verified_fix(self, earlier: &[Resolution]) -> bool {
        let mut since_last_defect = earlier.iter().rev().take_while(|step| !step.state.is_defect());
        self.is_defect() && since_last_defect.any(|step| step.state == Self::VerifiedFixed)
    }

    /// Whether the defect is known not to be in the code.
    pub fn is_gone(self) -> bool {
        matches!(self, Self::RuledOut | Self::VerifiedFixed)
    }
}

impl HasProvenance for Finding {}

impl SurveyItem for Finding {
    fn headline(&self) -> Option<&str> {
        Some(&self.symptom)
    }

    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        self.subsystem_id.as_ref()
    }

    fn is_closed(&self) -> bool {
        self.state.is_closed()
    }

    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        let lists = [
            &self.evidence_ids,
            &self.closing_evidence_ids,
            &self.fix_evidence_ids,
            &self.verification_evidence_ids,
        ];
        lists.into_iter().flatten().collect()
    }

    /// A fixed finding rests on its fix and verification alone, and an accepted one still on its defect.
    fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
        if self.state.is_fixed() {
            return self.fix_evidence_ids.iter().chain(&self.verification_evidence_ids).collect();
        }
        self.evidence_ids.iter().filter(|_| self.state.is_defect()).collect()
    }
}
