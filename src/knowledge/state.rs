//! Where an item is in its life, in one word.

use serde::{Serialize, Serializer};

use super::reader::Knowledge;
use crate::model::cited::DriftState;
use crate::model::entities::{LedgerFile, SurveyEntity};
use crate::model::record::Standing;
use crate::model::vocabulary::{
    CarriedOutcome, ClaimState, Disposition, FileStanding, ResolutionState, SubsystemStatus,
};
use crate::model::{Item, Result};
use crate::store::survey::LedgerRow;
use crate::survey::tree;

/// A status, standing, drift or other state. `get_survey` filters by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(inline, with = "String")]
pub enum State {
    Record(Standing),
    Subsystem(SubsystemStatus),
    File(FileStanding),
    Verdict(Disposition),
    Evidence(DriftState),
    Claim(ClaimState),
    Finding(ResolutionState),
    Carried(CarriedOutcome),
    Concern {
        is_retired: bool,
    },
    Seam {
        is_assessable: bool,
    },
    /// A note, contradiction, carried finding, verdict or session that has no outcome yet.
    Open,
    /// A note or a contradiction that has one.
    Resolved,
    /// A session that has one.
    Ended,
    /// A term or a narrative, which has no other state.
    Current,
}

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Record(standing) => standing.as_str(),
            Self::Subsystem(status) => status.as_str(),
            Self::File(standing) => standing.as_str(),
            Self::Verdict(classification) => classification.as_str(),
            Self::Evidence(drift) => drift.as_str(),
            Self::Claim(state) => state.as_str(),
            Self::Finding(state) => state.as_str(),
            Self::Carried(outcome) => outcome.as_str(),
            Self::Concern { is_retired: true } => "retired",
            Self::Concern { is_retired: false } => "active",
            Self::Seam { is_assessable: true } => "assessable",
            Self::Seam { is_assessable: false } => "waiting",
            Self::Open => "open",
            Self::Resolved => "resolved",
            Self::Ended => "ended",
            Self::Current => "current",
        }
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Knowledge<'_> {
    pub fn state(&self, item: &Item) -> Result<State> {
        let entity = match item {
            Item::Record(record) => return Ok(State::Record(record.standing())),
            Item::Survey(entity, _) => entity,
        };
        let open_or = |closed: State| if entity.is_closed() { closed } else { State::Open };
        Ok(match entity {
            SurveyEntity::Subsystem(subsystem) => State::Subsystem(subsystem.status),
            SurveyEntity::File(file) => State::File(self.file_standing(file)),
            SurveyEntity::Concern(concern) => State::Concern { is_retired: concern.retired },
            SurveyEntity::Disposition(verdict) => verdict.classification.map_or(State::Open, State::Verdict),
            SurveyEntity::Evidence(evidence) => State::Evidence(self.evidence(&evidence.id)?.drift.state),
            SurveyEntity::Claim(claim) => State::Claim(claim.state),
            SurveyEntity::Finding(finding) => State::Finding(finding.state),
            SurveyEntity::Seam(seam) => State::Seam { is_assessable: self.base.store().is_assessable(seam)? },
            SurveyEntity::Note(_) | SurveyEntity::Contradiction(_) => open_or(State::Resolved),
            SurveyEntity::Carried(carried) => carried.outcome.map_or(State::Open, State::Carried),
            SurveyEntity::Session(_) => open_or(State::Ended),
            SurveyEntity::Term(_) | SurveyEntity::Narrative(_) | SurveyEntity::Reconciliation(_) => {
                State::Current
            }
        })
    }

    fn file_standing(&self, file: &LedgerFile) -> FileStanding {
        let row = LedgerRow {
            subsystem_id: file.subsystem_id.clone().into(),
            file_path: file.file_path.clone(),
            classification: file.classification,
            examined_blob: file.examined_blob.clone(),
            examined_sha: file.examined_sha.clone(),
        };
        tree::standing(self.base, &row)
    }
}
