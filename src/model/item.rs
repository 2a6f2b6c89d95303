//! One thing that the base knows: a record, or an entity of the survey.

use super::check::Checks;
use super::entities::SurveyEntity;
use super::record::{Materiality, Record, RecordType};
use super::vocabulary::{Disposition, ResolutionState, Severity};
use super::{Entity, Key, Kind, Side};

/// A record or a survey entity. What follows from it alone is a method here; what needs the rest of the
/// base or the code is asked of `Knowledge`.
#[derive(Clone, Debug)]
// It is made to be matched on at once, so boxing the large variant would only add work.
#[allow(clippy::large_enum_variant)]
pub enum Item {
    Record(Record),
    /// The typed entity, and the stored form that it was read from.
    Survey(SurveyEntity, Entity),
}

/// How much an item matters to someone who is about to change the code, the most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Importance {
    /// A record whose materiality is `blocking`.
    Blocking,
    /// An open finding that is critical or high.
    SevereFinding,
    /// A constraint, requirement or contract, or a record whose materiality is `important`.
    Rule,
    Decision,
    /// Any other finding that needs work, and a verdict that confirms a bug.
    Defect,
    /// A claim, a term or any other record.
    Statement,
    /// A field note, any other verdict, and the survey's own entities.
    Background,
    /// Whatever is not live.
    Closed,
}

impl Item {
    /// `None` for a record, whose served form is no [`Entity`].
    pub fn of_entity(kind: Kind, stored: Entity) -> Option<Self> {
        Some(Self::Survey(SurveyEntity::read(kind, &stored)?, stored))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Record(_) => Kind::Record,
            Self::Survey(entity, _) => entity.kind(),
        }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Record(record) => &record.id,
            Self::Survey(_, stored) => &stored.id,
        }
    }

    pub fn key(&self) -> Key {
        Key::new(self.kind(), self.id())
    }

    /// Empty unless it is contested.
    pub fn sides(&self) -> &[Side] {
        match self {
            Self::Record(record) => &record.sides,
            Self::Survey(_, stored) => &stored.sides,
        }
    }

    /// What it says in a line, or else its id.
    pub fn title(&self) -> &str {
        match self {
            Self::Record(record) => {
                record.title().filter(|text| !text.trim().is_empty()).unwrap_or(&record.id)
            }
            Self::Survey(entity, _) => entity.title(),
        }
    }

    /// The text that explains its title.
    pub fn description(&self) -> Option<&str> {
        match self {
            Self::Record(record) => record.description(),
            Self::Survey(entity, _) => match entity {
                SurveyEntity::Subsystem(subsystem) => subsystem.purpose.as_deref(),
                SurveyEntity::File(file) => file.why_in_scope.as_deref().or(file.reason.as_deref()),
                SurveyEntity::Concern(concern) => concern.probe.as_deref(),
                SurveyEntity::Disposition(verdict) => verdict.rationale.as_deref(),
                SurveyEntity::Finding(finding) => Some(&finding.root_cause),
                SurveyEntity::Carried(carried) => Some(&carried.root_cause),
                SurveyEntity::Term(term) => Some(&term.gloss),
                _ => None,
            },
        }
    }

    /// Its title, or its description where the title would only repeat its id.
    pub fn headline(&self) -> Option<&str> {
        Some(self.title()).filter(|title| *title != self.id()).or_else(|| self.description())
    }

    /// Whether it still speaks for the project. An accepted finding does, as its defect is still there.
    pub fn is_live(&self) -> bool {
        match self {
            Self::Record(record) => record.standing().is_live(),
            Self::Survey(SurveyEntity::Finding(finding), _) => !finding.state.is_gone(),
            Self::Survey(entity, _) => !entity.is_closed(),
        }
    }

    /// The one subsystem that it belongs to.
    pub fn subsystem_id(&self) -> Option<&str> {
        match self {
            Self::Record(_) => None,
            Self::Survey(entity, _) => entity.subsystem_id().map(|id| id.as_str()),
        }
    }

    /// Only records and claims have any.
    pub fn checks(&self) -> Checks {
        match self {
            Self::Record(record) => record.checks(),
            Self::Survey(SurveyEntity::Claim(claim), _) => claim.checks.clone(),
            Self::Survey(..) => Checks::default(),
        }
    }

    pub fn severity(&self) -> Option<Severity> {
        match self {
            Self::Survey(SurveyEntity::Finding(finding), _) => finding.severity,
            Self::Survey(SurveyEntity::Carried(carried), _) => carried.severity,
            _ => None,
        }
    }

    pub fn importance(&self) -> Importance {
        match self {
            _ if !self.is_live() => Importance::Closed,
            Self::Record(record) => importance_of(record),
            Self::Survey(SurveyEntity::Finding(finding), _) => match (finding.state, finding.severity) {
                (ResolutionState::Open, Some(Severity::Critical | Severity::High)) => {
                    Importance::SevereFinding
                }
                (ResolutionState::Accepted, _) => Importance::Statement,
                _ => Importance::Defect,
            },
            Self::Survey(SurveyEntity::Disposition(verdict), _)
                if verdict.classification == Some(Disposition::ConfirmedBug) =>
            {
                Importance::Defect
            }
            Self::Survey(SurveyEntity::Claim(_) | SurveyEntity::Term(_), _) => Importance::Statement,
            Self::Survey(..) => Importance::Background,
        }
    }
}

fn importance_of(record: &Record) -> Importance {
    use RecordType::{Constraint, Contract, Decision, Requirement};
    match (record.fields.word("strauss_materiality"), record.type_name().parse().ok()) {
        (Some(Materiality::Blocking), _) => Importance::Blocking,
        (Some(Materiality::Important), _) | (_, Some(Constraint | Requirement | Contract)) => {
            Importance::Rule
        }
        (_, Some(Decision)) => Importance::Decision,
        _ => Importance::Statement,
    }
}
