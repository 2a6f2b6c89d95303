//! All that is recorded of a survey entity, with what follows from it now.

use schemars::JsonSchema;
use serde::{Serialize, Serializer, ser};
use serde_json::{Map, Value};

use crate::knowledge::reader::Knowledge;
use crate::knowledge::state::State;
use crate::model::cited::{Cited, Drift, DriftState, LineRange, Location};
use crate::model::entities::{Narrative, Subsystem, SurveyEntity};
use crate::model::vocabulary::{FileStanding, NarrativeSection, ResolutionState, Severity, SubsystemStatus};
use crate::model::{EntityType, Fields, Id, Item, Kind, Result, Step, Warning};

/// Fields that serve Fieldbook's own bookkeeping.
const UNSERVED: [&str; 3] = ["cited", "fix", "holder"];

/// A survey entity: every field that is recorded of it, and what follows from them now.
#[derive(Serialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(rename = "SurveyItem")]
pub struct Listed {
    pub id: String,
    /// The id again under the name by which tools take it, and the recorded fields, known or not.
    #[serde(flatten)]
    recorded: Map<String, Value>,
    #[serde(flatten)]
    derived: Derived,
    /// Each piece of evidence that it lists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<EvidencePlace>,
    pub warnings: Vec<Warning>,
    /// For a concern, the verdict of the subsystem that was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) disposition: Option<Option<Box<Listed>>>,
    /// For one subsystem, its prose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub narratives: Option<Vec<Section>>,
    /// For one piece of evidence, what rests on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    supports: Option<Vec<String>>,
    /// For one item, every event that changed it, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<Vec<HistoryStep>>,
    #[serde(skip)]
    pub headline: String,
    #[serde(skip)]
    pub severity: Option<Severity>,
    #[serde(skip)]
    pub state: Option<State>,
}

/// A derived field may have the name of a recorded one. Going through a map leaves only the derived.
impl Serialize for Listed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Self::serialize(self, serde_json::value::Serializer).map_err(ser::Error::custom)?;
        fields.serialize(serializer)
    }
}

/// What is served beside the recorded fields.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Derived {
    Subsystem {
        status: SubsystemStatus,
        state: State,
        cannot_justify: &'static str,
    },
    File {
        standing: FileStanding,
        state: State,
    },
    Evidence {
        #[serde(flatten)]
        drift: Drift,
        state: State,
        #[serde(flatten)]
        cited: Option<Box<AsCited>>,
    },
    Finding {
        state: State,
        resolution_state: ResolutionState,
        provisional: bool,
        /// It was reopened after a verified fix, and is not closed.
        regression: bool,
        fix_sha: Option<String>,
    },
    Seam {
        assessable: bool,
        state: State,
    },
    Other {
        state: State,
    },
    Term {},
}

/// The code of a piece of evidence, as it was when it was cited.
#[derive(Serialize, JsonSchema)]
struct AsCited {
    file_path: String,
    line_range: Option<LineRange>,
    symbol: Option<String>,
    ref_sha: Option<String>,
    uncommitted: bool,
    blob_id: String,
    /// Whether this clone has the commit.
    revision_resolves: bool,
    text: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct EvidencePlace {
    id: String,
    drift: DriftState,
    location: Option<Location>,
}

/// One section of a subsystem's prose.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "NarrativeText")]
pub struct Section {
    pub section: NarrativeSection,
    pub body: String,
    pub warnings: Vec<Warning>,
}

/// An event that changed a survey entity.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SurveyHistoryStep")]
pub struct HistoryStep {
    pub event: String,
    pub at: String,
    pub by: String,
    pub operation: String,
    pub note: Option<String>,
    /// The values that it gave.
    pub values: Map<String, Value>,
}

impl Listed {
    pub fn of(knowledge: &Knowledge, item: &Item) -> Result<Self> {
        let (state, mut evidence) = (knowledge.state(item)?, Vec::new());
        let mut recorded =
            Map::from_iter(id_argument(item.kind()).map(|name| (name.into(), item.id().into())));
        if let Item::Survey(entity, stored) = item {
            recorded.extend(served(&stored.fields));
            for id in entity.listed_evidence() {
                let Drift { state, location, .. } = &knowledge.evidence(id)?.drift;
                evidence.push(EvidencePlace {
                    id: id.to_string(),
                    drift: *state,
                    location: location.clone(),
                });
            }
        }
        let mut warnings = knowledge.warnings(item)?;
        knowledge.name_commits(item, &mut warnings)?;
        let derived = Derived::of(knowledge, item, state)?;
        let headline = match &derived {
            Derived::Evidence { drift: Drift { location: Some(place), .. }, .. } => place.to_string(),
            Derived::Evidence { drift, .. } => drift.reason.clone().unwrap_or_default(),
            _ => item.headline().unwrap_or_default().to_owned(),
        };
        Ok(Self {
            id: item.id().to_owned(),
            recorded,
            derived,
            evidence,
            warnings,
            disposition: None,
            narratives: None,
            supports: None,
            history: None,
            headline,
            severity: item.severity(),
            state: Some(state).filter(|state| *state != State::Current),
        })
    }

    /// Adds what is served only when one item is asked for.
    pub fn with_details(mut self, knowledge: &Knowledge, item: &Item) -> Result<Self> {
        let (store, id) = (knowledge.base.store(), item.id());
        match item.kind() {
            Kind::Subsystem => self.narratives = Some(sections(knowledge, &Id::new(id))?),
            Kind::Evidence => {
                self.supports = Some(store.citing(id)?.iter().map(ToString::to_string).collect())
            }
            _ => {}
        }
        self.history = Some(store.history(item.kind(), id)?.steps().iter().map(HistoryStep::of).collect());
        Ok(self)
    }
}

impl Derived {
    fn of(knowledge: &Knowledge, item: &Item, state: State) -> Result<Self> {
        Ok(match (item, state) {
            (_, State::Subsystem(status)) => {
                Self::Subsystem { status, state, cannot_justify: status.cannot_justify() }
            }
            (_, State::File(standing)) => Self::File { standing, state },
            (_, State::Seam { is_assessable }) => Self::Seam { assessable: is_assessable, state },
            (_, State::Evidence(_)) => {
                let evidence = knowledge.evidence(item.id())?;
                let cited = evidence.cited.as_ref().map(|cited| AsCited::of(knowledge, cited)).transpose()?;
                Self::Evidence { drift: evidence.drift.clone(), state, cited: cited.map(Box::new) }
            }
            (Item::Survey(SurveyEntity::Finding(finding), _), _) => Self::Finding {
                state,
                resolution_state: finding.state,
                provisional: knowledge.base.store().is_provisional(finding)?,
                regression: finding.is_regression(),
                fix_sha: finding.fix.as_ref().and_then(|fix| fix.sha.clone()),
            },
            (_, State::Current) => Self::Term {},
            _ => Self::Other { state },
        })
    }
}

impl AsCited {
    fn of(knowledge: &Knowledge, cited: &Cited) -> Result<Self> {
        let revision_resolves = knowledge.has_commit_of(cited)?;
        let Cited { file_path, line_range, symbol, ref_sha, uncommitted, blob, text, .. } = cited.clone();
        Ok(Self {
            file_path,
            line_range,
            symbol,
            ref_sha,
            uncommitted,
            blob_id: blob,
            revision_resolves,
            text,
        })
    }
}

impl HistoryStep {
    fn of(step: &Step) -> Self {
        let given = [&step.change.set, &step.change.stamp, &step.change.add].into_iter().flat_map(served);
        Self {
            event: step.event_id.to_string(),
            at: step.at.clone(),
            by: step.by.clone(),
            operation: step.operation.to_string(),
            note: step.note.clone(),
            values: given.filter(|(field, _)| !field.starts_with("recorded_")).collect(),
        }
    }
}

fn served(fields: &Fields) -> impl Iterator<Item = (String, Value)> {
    let served = fields.iter().filter(|(field, _)| !UNSERVED.contains(&field.as_str()));
    served.map(|(field, value)| (field.clone(), value.clone()))
}

fn sections(knowledge: &Knowledge, subsystem_id: &Id<Subsystem>) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    for &section in NarrativeSection::ALL {
        let stored = knowledge.base.store().entity(Kind::Narrative, &subsystem_id.narrative(section))?;
        sections.extend(stored.map(|stored| Section {
            section,
            body: Narrative::read(&stored).body,
            warnings: Vec::from_iter(Warning::contested(&stored.sides)),
        }));
    }
    Ok(sections)
}

/// The name under which tools take the id of this kind, where that is not `id`.
fn id_argument(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Concern => Some("code"),
        Kind::Claim => Some("claim_id"),
        Kind::Finding => Some("finding_id"),
        Kind::Term => Some("term"),
        Kind::Carried => Some("carried_id"),
        Kind::Session => Some("session_id"),
        _ => None,
    }
}
