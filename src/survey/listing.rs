//! Lists one kind of survey entity. Only the items that are asked for are judged against the code.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

use super::reader::Reader;
use super::{checks, ledger};
use crate::base::Base;
use crate::model::survey::scoped_id;
use crate::model::vocabulary::{
    CarriedOutcome, ClaimState, Disposition, FileClassification, FileStanding, FindingStatus,
    ResolutionState, Severity, SubsystemStatus, Word,
};
use crate::model::{Entity, Error, Kind, Result};
use crate::store::survey::Filter;

const KINDS: [(&str, Kind); 13] = [
    ("subsystems", Kind::Subsystem),
    ("files", Kind::File),
    ("concerns", Kind::Concern),
    ("dispositions", Kind::Disposition),
    ("evidence", Kind::Evidence),
    ("claims", Kind::Claim),
    ("findings", Kind::Finding),
    ("seams", Kind::Seam),
    ("terms", Kind::Term),
    ("notes", Kind::Note),
    ("contradictions", Kind::Contradiction),
    ("carried", Kind::Carried),
    ("sessions", Kind::Session),
];

/// How many items are judged together: about what one reply over MCP holds.
const BATCH: usize = 64;

/// A kind that can be listed, named in the plural.
#[derive(Clone, Copy)]
pub struct Listable(pub Kind);

pub fn name_of(kind: Kind) -> &'static str {
    KINDS.iter().find(|(_, listed)| *listed == kind).map_or(kind.as_str(), |(name, _)| name)
}

impl<'de> Deserialize<'de> for Listable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let typed = String::deserialize(deserializer)?.to_lowercase();
        let found = KINDS.iter().find(|(name, kind)| typed == *name || typed == kind.as_str());
        let unknown = || format!("{typed:?} is none of {}", KINDS.map(|(name, _)| name).join(", "));
        found.map(|(_, kind)| Self(*kind)).ok_or_else(|| de::Error::custom(unknown()))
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
        json_schema!({"type": "string", "enum": KINDS.map(|(name, _)| name)})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    pub kind: Listable,
    pub subsystem_id: Option<String>,
    /// A status, standing, drift or other state
    pub state: Option<String>,
    pub severity: Option<Severity>,
    /// File or folder
    pub file_path: Option<String>,
    /// One item, with its history
    pub id: Option<String>,
}

/// The entities that a selection names, in the order in which they are served.
pub struct Listing<'a> {
    reader: Reader<'a>,
    kind: Kind,
    pub ids: Vec<String>,
    is_single: bool,
    subsystem_id: Option<String>,
}

impl<'a> Listing<'a> {
    pub fn new(base: &'a Base, selection: &Selection) -> Result<Self> {
        let (Listable(kind), store) = (selection.kind, base.store());
        let subsystem_id = checks::subsystem(base, &selection.subsystem_id)?;
        let file_path =
            checks::given(&selection.file_path).map(|path| ledger::pattern(base, path)).transpose()?;
        let state = checks::given(&selection.state).map(|state| State::parse(kind, state)).transpose()?;
        refuse_foreign_filters(kind, selection)?;
        let filter = Filter {
            subsystem_id: subsystem_id.as_deref().filter(|_| kind != Kind::Concern),
            state: state.filter(|state| !state.is_live).map(|state| state.word),
            severity: selection.severity,
            file_path: file_path.as_deref(),
        };
        let ids = match checks::given(&selection.id) {
            Some(id) => {
                let scoped = subsystem_id.as_ref().filter(|owner| !id.starts_with(&scoped_id(owner, "")));
                let scoped = scoped
                    .filter(|_| matches!(kind, Kind::File | Kind::Disposition))
                    .map(|owner| scoped_id(owner, id));
                vec![checks::existing(base, kind, scoped.as_deref().unwrap_or(id))?.id]
            }
            None => store.survey_ids(kind, filter)?,
        };
        let is_single = checks::given(&selection.id).is_some();
        let mut listing = Self { reader: Reader::new(base), kind, ids, is_single, subsystem_id };
        if let Some(state) = state.filter(|state| state.is_live && !is_single) {
            let items = listing.ids.iter().zip(listing.items(0));
            let has_state =
                |(id, item): (&String, Result<Value>)| Ok((item?["state"] == state.word).then(|| id.clone()));
            listing.ids = items.filter_map(|item| has_state(item).transpose()).collect::<Result<_>>()?;
        }
        Ok(listing)
    }

    /// The items from number `skipped` on, judged a batch at a time as they are asked for.
    pub fn items(&self, skipped: usize) -> impl Iterator<Item = Result<Value>> {
        let batch = |ids: &[String]| -> Result<Vec<Entity>> {
            let load = |id: &String| checks::existing(self.reader.base, self.kind, id);
            let entities = ids.iter().map(load).collect::<Result<Vec<_>>>()?;
            self.reader.prepare(self.kind, &entities).map(|()| entities)
        };
        let batches = self.ids.get(skipped..).unwrap_or_default().chunks(BATCH).map(batch);
        let entities = batches.flat_map(|batch| match batch {
            Ok(entities) => entities.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        });
        entities.map(|entity| self.serve(&entity?))
    }

    fn serve(&self, entity: &Entity) -> Result<Value> {
        let id = entity.id.as_str();
        let store = self.reader.base.store();
        let mut item = self.reader.item(self.kind, entity)?;
        if let (Kind::Concern, Some(owner)) = (self.kind, &self.subsystem_id) {
            let verdict = store.entity(Kind::Disposition, &scoped_id(owner, id))?;
            item["disposition"] =
                json!(verdict.map(|verdict| self.reader.item(Kind::Disposition, &verdict)).transpose()?);
        }
        if self.is_single {
            match self.kind {
                Kind::Subsystem => item["narratives"] = self.reader.narratives(id)?,
                Kind::Evidence => {
                    item["supports"] = store.citing(id)?.iter().map(ToString::to_string).collect()
                }
                _ => {}
            }
            item["history"] = self.reader.history(self.kind, id)?;
        }
        Ok(item)
    }
}

/// A filter that a kind does not have would otherwise pass everything, or nothing, in silence.
fn refuse_foreign_filters(kind: Kind, selection: &Selection) -> Result<()> {
    use Kind::{Carried, Concern, Finding, Seam, Session};
    let filters = [
        ("subsystem_id", checks::given(&selection.subsystem_id).is_some(), kind != Session),
        ("severity", selection.severity.is_some(), matches!(kind, Finding | Carried)),
        (
            "file_path",
            checks::given(&selection.file_path).is_some(),
            !matches!(kind, Concern | Seam | Session),
        ),
    ];
    let foreign = filters.iter().filter(|(_, is_given, applies)| *is_given && !applies);
    let refusal = |(name, ..): &(&str, bool, bool)| {
        Error::invalid(
            format!("{} cannot be filtered by `{name}`", name_of(kind)),
            format!("Leave `{name}` out."),
        )
    };
    Error::gather(foreign.map(refusal).collect())
}

#[derive(Clone, Copy)]
struct State {
    word: &'static str,
    /// It is not recorded, and has to be worked out for each item.
    is_live: bool,
}

impl State {
    fn parse(kind: Kind, typed: &str) -> Result<Self> {
        let values = |words: &[Word]| words.iter().map(|word| word.value).collect::<Vec<_>>();
        let (recorded, live) = match kind {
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
        let mut states: Vec<Self> = live.iter().map(|word| Self { word, is_live: true }).collect();
        states.extend(
            recorded.iter().filter(|word| !live.contains(word)).map(|word| Self { word, is_live: false }),
        );
        states.iter().copied().find(|state| state.word.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
            let words: Vec<&str> = states.iter().map(|state| state.word).collect();
            let hint = if words.is_empty() {
                "Leave `state` out.".to_owned()
            } else {
                format!("Use one of: {}.", words.join(", "))
            };
            Error::invalid(format!("{} have no state {typed:?}", name_of(kind)), hint)
        })
    }
}
