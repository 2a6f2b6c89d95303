//! Which survey entities `get_survey` is asked for.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

use crate::model::entities::Subsystem;
use crate::model::vocabulary::{
    CarriedOutcome, ClaimState, Disposition, FileClassification, FileStanding, FindingStatus,
    ResolutionState, Severity, SubsystemStatus, Word,
};
use crate::model::{Error, Id, Kind, Result};
use crate::survey::arguments;

const KINDS: [Kind; 13] = [
    Kind::Subsystem,
    Kind::File,
    Kind::Concern,
    Kind::Disposition,
    Kind::Evidence,
    Kind::Claim,
    Kind::Finding,
    Kind::Seam,
    Kind::Term,
    Kind::Note,
    Kind::Contradiction,
    Kind::Carried,
    Kind::Session,
];

/// A kind that can be listed, named in the plural.
#[derive(Clone, Copy)]
pub struct Listable(pub Kind);

impl<'de> Deserialize<'de> for Listable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let typed = String::deserialize(deserializer)?.to_lowercase();
        let found = KINDS.iter().find(|kind| typed == kind.plural() || typed == kind.as_str());
        let unknown = || format!("{typed:?} is none of {}", KINDS.map(Kind::plural).join(", "));
        found.map(|kind| Self(*kind)).ok_or_else(|| de::Error::custom(unknown()))
    }
}

impl JsonSchema for Listable {
    fn schema_name() -> Cow<'static, str> {
        "Listable".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": KINDS.map(Kind::plural)})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    pub kind: Listable,
    pub subsystem_id: Option<Id<Subsystem>>,
    /// A status, standing, drift or other state
    pub state: Option<String>,
    pub severity: Option<Severity>,
    /// File or folder
    pub file_path: Option<String>,
    /// One item, with its history
    pub id: Option<String>,
}

/// A filter that a kind does not have would otherwise pass everything, or nothing, in silence.
pub(super) fn refuse_inapplicable_filters(kind: Kind, selection: &Selection) -> Result<()> {
    use Kind::{Carried, Concern, Finding, Seam, Session};
    let filters = [
        ("subsystem_id", arguments::given_id(&selection.subsystem_id).is_some(), kind != Session),
        ("severity", selection.severity.is_some(), matches!(kind, Finding | Carried)),
        (
            "file_path",
            arguments::given(&selection.file_path).is_some(),
            !matches!(kind, Concern | Seam | Session),
        ),
    ];
    let inapplicable = filters.iter().filter(|(_, is_given, applies)| *is_given && !applies);
    let refusal = |(name, ..): &(&str, bool, bool)| {
        Error::invalid(
            format!("{} cannot be filtered by `{name}`", kind.plural()),
            format!("Leave `{name}` out."),
        )
    };
    Error::gather(inapplicable.map(refusal).collect())
}

/// A state to filter by.
#[derive(Clone, Copy)]
pub(super) struct WantedState {
    pub word: &'static str,
    /// It is not recorded, and has to be worked out for each item.
    pub is_derived: bool,
}

impl WantedState {
    pub fn parse(kind: Kind, typed: &str) -> Result<Self> {
        let values = |words: &[Word]| words.iter().map(|word| word.value).collect::<Vec<_>>();
        let (recorded, derived) = match kind {
            Kind::Subsystem => (values(SubsystemStatus::WORDS), vec![]),
            Kind::File => (values(FileClassification::WORDS), values(&FileStanding::WORDS[1..7])),
            Kind::Concern => (vec!["active", "retired"], vec![]),
            Kind::Disposition => (values(Disposition::WORDS), vec![]),
            Kind::Evidence => {
                (vec![], vec!["intact", "moved", "reformatted", "changed", "gone", "ambiguous", "unknown"])
            }
            Kind::Claim => (values(ClaimState::WORDS), vec![]),
            Kind::Finding => (values(ResolutionState::WORDS), vec![]),
            Kind::Seam => (vec![], vec!["assessable", "waiting"]),
            Kind::Note | Kind::Contradiction => (vec!["open", "resolved"], vec![]),
            Kind::Carried => ([vec!["open"], values(CarriedOutcome::WORDS)].concat(), vec![]),
            Kind::Session => (vec!["open", "ended"], vec![]),
            _ => (vec![], vec![]),
        };
        let status = typed.parse::<FindingStatus>().ok().filter(|_| kind == Kind::Finding);
        let wanted = status.map_or(typed, |status| status.state().as_str()).replace('_', "-");
        let mut states: Vec<Self> = derived.iter().map(|word| Self { word, is_derived: true }).collect();
        states.extend(
            recorded
                .iter()
                .filter(|word| !derived.contains(word))
                .map(|word| Self { word, is_derived: false }),
        );
        states.iter().copied().find(|state| state.word.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
            let words: Vec<&str> = states.iter().map(|state| state.word).collect();
            let hint = if words.is_empty() {
                "Leave `state` out.".to_owned()
            } else {
                format!("Use one of: {}.", words.join(", "))
            };
            Error::invalid(format!("{} have no state {typed:?}", kind.plural()), hint)
        })
    }
}
