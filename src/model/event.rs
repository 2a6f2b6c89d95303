//! Events: what one operation did, to one entity or several.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::words::words;
use super::{Fields, Operation, ids};

/// The `v` of the events that this release writes and applies.
pub const FORMAT_VERSION: u64 = 1;

words! {
    /// What sort of thing an entity is.
    Kind {
        Record = "record",
        Subsystem = "subsystem",
        File = "file",
        Concern = "concern",
        Disposition = "disposition",
        Evidence = "evidence",
        Claim = "claim",
        Finding = "finding",
        Seam = "seam",
        Term = "term",
        Narrative = "narrative",
        Note = "note",
        Contradiction = "contradiction",
        Carried = "carried",
        Session = "session",
        Reconciliation = "reconciliation",
    }
}

impl Kind {
    pub fn parse(name: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.as_str() == name)
    }

    /// The name by which `get_survey` lists this kind.
    pub fn plural(self) -> String {
        match self {
            Kind::Evidence | Kind::Carried => self.to_string(),
            _ => format!("{self}s"),
        }
    }

    /// Whether `id` is safe for this kind. Records, findings and subsystems name files.
    pub fn allows_id(self, id: &str) -> bool {
        match self {
            Kind::Record => ids::is_record_id(id),
            Kind::Finding | Kind::Subsystem => ids::is_name(id),
            _ => !id.is_empty(),
        }
    }
}

/// Names one entity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub kind: Kind,
    pub id: String,
}

impl Key {
    pub fn new(kind: Kind, id: impl Into<String>) -> Self {
        Self { kind, id: id.into() }
    }

    pub fn record(id: impl Into<String>) -> Self {
        Self::new(Kind::Record, id)
    }

    /// Reads `<kind>:<id>`. `None` for a bare id.
    pub fn parse(name: &str) -> Option<Self> {
        let (kind, id) = name.split_once(':')?;
        Some(Self::new(Kind::parse(kind)?, id))
    }
}

/// The form of an event's `conceptId`: a record's id, or `<kind>:<id>`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Record => f.write_str(&self.id),
            kind => write!(f, "{kind}:{}", self.id),
        }
    }
}

/// What an event does to one entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: Kind,
    pub id: String,
    /// Brings the entity into being, replacing whatever the writer had seen of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub create: bool,
    /// Values to set; null removes one. Concurrent events that differ leave the entity contested.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub set: Fields,
    /// Values to set that are never contested: the last in the order of events stands.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub stamp: Fields,
    /// Items to append to a list, or a paragraph to append to a text. Concurrent ones all stand.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub add: Fields,
    /// Keys that a later release wrote.
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub unknown: Fields,
}

impl Change {
    pub fn update(kind: Kind, id: impl Into<String>) -> Self {
        let [set, stamp, add, unknown] = Default::default();
        Self { kind, id: id.into(), create: false, set, stamp, add, unknown }
    }

    pub fn create(kind: Kind, id: impl Into<String>) -> Self {
        Self { create: true, ..Self::update(kind, id) }
    }

    pub fn key(&self) -> Key {
        Key::new(self.kind, &self.id)
    }

    /// Sets a field. `None` leaves it as it is.
    pub fn set(mut self, field: &str, value: impl Serialize) -> Self {
        self.set.put(field, value);
        self
    }

    /// Removes a field.
    pub fn clear(mut self, field: &str) -> Self {
        self.set.insert(field.to_owned(), Value::Null);
        self
    }

    /// Stamps a field. `None` removes it.
    pub fn stamp(mut self, field: &str, value: impl Serialize) -> Self {
        self.stamp.insert(field.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// Appends to a list field.
    pub fn add<T: Serialize>(mut self, field: &str, items: impl IntoIterator<Item = T>) -> Self {
        let items: Vec<T> = items.into_iter().collect();
        if !items.is_empty() {
            self.add.put(field, items);
        }
        self
    }

    /// Appends a paragraph to a text field.
    pub fn add_paragraph(mut self, field: &str, paragraph: &str) -> Self {
        self.add.put(field, paragraph);
        self
    }
}

/// All that is needed to replay an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Data {
    /// At most one for each entity.
    pub changes: Vec<Change>,
    /// Why, in the writer's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The survey session that the event belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The fields that the event sets and that the first release would keep without acting on them. That
    /// release does not know this key either, and so warns its user.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<String>,
    /// Keys that a later release wrote.
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub unknown: Fields,
}

/// The fields that [`Data::uses`] names.
const NEWER_FIELDS: [&str; 3] =
    [super::record::WOULD_SUPERSEDE, super::check::CHECKS, super::anchor::ANCHOR_DETAILS];

impl Data {
    /// Fills in [`Data::uses`] from the changes.
    pub fn declare_newer_fields(&mut self) {
        let is_set = |field: &&str| self.changes.iter().any(|change| !change.set.value(field).is_null());
        self.uses = NEWER_FIELDS.into_iter().filter(is_set).map(str::to_owned).collect();
    }

    /// Whether a later release wrote a part of it.
    pub fn has_unknown_part(&self) -> bool {
        !self.unknown.is_empty()
            || self.changes.iter().any(|change| !change.unknown.is_empty())
            || self.uses.iter().any(|field| !NEWER_FIELDS.contains(&field.as_str()))
    }
}

/// One operation, which is one line of the log.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: String,
    pub by: String,
    /// The person whose agent or script `by` is.
    pub on_behalf_of: Option<String>,
    pub operation: Operation,
    pub concept_id: String,
    pub target: Option<String>,
    pub id: String,
    /// The generation of the store that wrote it; absent where every clone writes the same line.
    pub store: Option<String>,
    pub parents: Vec<String>,
    pub data: Data,
}

/// How the name of an actor starts who is a person.
pub const HUMAN: &str = "human:";

pub fn is_human(actor: &str) -> bool {
    actor.get(..HUMAN.len()).is_some_and(|start| start.eq_ignore_ascii_case(HUMAN))
}

/// An event that a domain rule wants written. The write path adds the time, actor, id and parents.
#[derive(Clone, Debug)]
pub struct Draft {
    pub operation: Operation,
    pub subject: Key,
    pub target: Option<String>,
    pub data: Data,
    /// Made from its content alone, so that every clone writes the same line.
    pub derived: bool,
}

impl Draft {
    /// An event about the entity of `change`.
    pub fn new(operation: Operation, change: impl Into<Change>) -> Self {
        let change = change.into();
        Self::about(operation, change.key()).with([change])
    }

    /// An event that changes nothing yet.
    pub fn about(operation: Operation, subject: Key) -> Self {
        Self { operation, subject, target: None, data: Data::default(), derived: false }
    }

    pub fn with(mut self, changes: impl IntoIterator<Item = impl Into<Change>>) -> Self {
        self.data.changes.extend(changes.into_iter().map(Into::into));
        self
    }

    pub fn target(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.data.note = Some(note.into());
        self
    }

    pub fn derived(self) -> Self {
        Self { derived: true, ..self }
    }
}
