//! What a record is: its keys, its types, its statuses and the standing that they give.
//!
//! A record's [`Fields`] are its frontmatter keys plus two of our own, [`BODY`] and [`BASELINES`].
//! A frontmatter key that itself starts with `$` is held with one more `$`. A plain YAML scalar
//! that JSON would alter, such as `1.10`, is held as `{"$yaml": "1.10"}`.

use serde_json::Value;

use super::anchor::AnchorEntries;
pub use super::anchor::{ANCHORS, Anchor};
use super::check::Checks;
pub use super::fields::AS_TYPED;
use super::words::words;
use super::{Fields, Side};

/// The markdown after the frontmatter, with LF line ends and no blank lines around it.
pub const BODY: &str = "$body";
/// What each anchor's code was when it was last checked, by [`Anchor::label`]. Never in the file.
pub const BASELINES: &str = "$baselines";

pub const STATUS: &str = "strauss_status";
pub const SUPERSEDES: &str = "strauss_supersedes";
pub const SUPERSEDED_BY: &str = "strauss_superseded_by";
pub const ANSWERED: &str = "strauss_answered";
pub const ASSUMPTION: &str = "strauss_assumption";
pub const LINKS: &str = "strauss_links";
/// The records that a proposal supersedes once it is accepted. They stay out of [`SUPERSEDES`] until
/// then, because every reader of that key takes it as in effect.
pub const WOULD_SUPERSEDE: &str = "fieldbook_would_supersede";

/// The record that says there was nothing to decide. It is rewritten often and never contested.
pub const NO_DECISION: &str = "decision.none";

const COMMAS: [char; 3] = [',', '，', '、'];

/// The known frontmatter keys, in the order in which they are written.
pub const KEY_ORDER: &[&str] = &[
    "type",
    "title",
    "description",
    "resource",
    "tags",
    "sources",
    "generated",
    "verified",
    "stale_after",
    ANCHORS,
    "strauss_verify",
    STATUS,
    SUPERSEDES,
    SUPERSEDED_BY,
    ANSWERED,
    "strauss_materiality",
    "strauss_confidence",
    "strauss_owner",
    ASSUMPTION,
];

/// Keys that say who last did something, so that two branches may differ on them without a contest.
pub const STAMPED_KEYS: &[&str] = &["generated", ANSWERED, SUPERSEDED_BY, BASELINES];

words! {
    Status {
        Draft = "draft",
        Proposed = "proposed",
        Accepted = "accepted",
        Open = "open",
        Resolved = "resolved",
        Rejected = "rejected",
        Superseded = "superseded",
    }
}

words! {
    /// How far a reader may rely on a record.
    Standing {
        Current = "current",
        Open = "open",
        Unsettled = "unsettled",
        Rejected = "rejected",
        Superseded = "superseded",
    }
}

words! {
    Materiality {
        Blocking = "blocking",
        Important = "important",
        NonBlocking = "non-blocking",
    }
}

words! {
    Confidence {
        Low = "low",
        Medium = "medium",
        High = "high",
    }
}

words! {
    RecordType {
        Fact = "fact",
        Requirement = "requirement",
        Constraint = "constraint",
        Decision = "decision",
        Assumption = "assumption",
        OpenQuestion = "open-question",
        Risk = "risk",
        Contract = "contract",
        Flow = "flow",
        AffectedSystem = "affected-system",
        TestObligation = "test-obligation",
        SourceNote = "source-note",
    }
}

impl Status {
    /// Whether the project has adopted a record with this status, and has not given it up.
    pub fn is_in_force(self) -> bool {
        matches!(self, Status::Accepted | Status::Resolved | Status::Open)
    }

    pub fn standing(self) -> Standing {
        match self {
            Status::Accepted | Status::Resolved => Standing::Current,
            Status::Draft | Status::Proposed => Standing::Unsettled,
            Status::Open => Standing::Open,
            Status::Rejected => Standing::Rejected,
            Status::Superseded => Standing::Superseded,
        }
    }
}

impl Standing {
    /// Whether the record still speaks for the project, and so can expire or drift.
    pub fn is_live(self) -> bool {
        !matches!(self, Standing::Rejected | Standing::Superseded)
    }
}

impl RecordType {
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Fact => "Something seen to be true, with where it was seen.",
            Self::Requirement => "Something that the work has to achieve.",
            Self::Constraint => "A bound that every solution has to stay within.",
            Self::Decision => "A choice that was made, with the option that lost.",
            Self::Assumption => "Something relied on although nobody has confirmed it.",
            Self::OpenQuestion => "Something that someone still has to answer.",
            Self::Risk => "A way in which things could go wrong, and what guards against it.",
            Self::Contract => "A shape or behaviour that two parties both depend on.",
            Self::Flow => "A sequence of steps, and the places where it can fail.",
            Self::AffectedSystem => "Another system that a change reaches.",
            Self::TestObligation => "A behaviour that a test still has to pin down.",
            Self::SourceNote => "What an outside document or conversation said.",
        }
    }

    /// The headings that a body of this type may have, in order.
    pub fn sections(self) -> &'static [&'static str] {
        match self {
            Self::Fact | Self::Requirement | Self::Constraint => &["Claim", "Evidence", "Implication"],
            Self::Decision => &["Decision", "Rationale", "Rejected", "Impact"],
            Self::Assumption => &["Claim", "Why we think so", "What would falsify it"],
            Self::OpenQuestion => &["Question", "Why it matters", "Default assumption"],
            Self::Risk => &["Risk", "Why it matters", "Mitigation", "Verification"],
            Self::Contract => &["Contract", "Producer", "Consumer", "Compatibility"],
            Self::Flow => &["Flow", "Trigger", "Steps", "Failure modes"],
            Self::AffectedSystem => &["System", "How it is affected", "Blast radius"],
            Self::TestObligation => &["Obligation", "Why it matters", "How to verify"],
            Self::SourceNote => &["Note", "Where it came from"],
        }
    }

    pub fn initial_status(self) -> Status {
        match self {
            Self::Requirement | Self::Contract => Status::Proposed,
            Self::Assumption => Status::Draft,
            Self::OpenQuestion | Self::Risk | Self::TestObligation => Status::Open,
            _ => Status::Accepted,
        }
    }
}

/// How a record's file stands to the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileState {
    /// It says what the log says, or is absent.
    #[default]
    Clean,
    /// Someone edited it, and the edit is not yet an event. The file is what is served.
    Working,
    /// It holds an earlier state of the record.
    Stale,
    /// It holds conflict markers.
    Conflicted,
    /// It cannot be parsed.
    Unreadable,
}

impl FileState {
    const NAMES: [(FileState, &str); 5] = [
        (Self::Clean, "clean"),
        (Self::Working, "working"),
        (Self::Stale, "stale"),
        (Self::Conflicted, "conflicted"),
        (Self::Unreadable, "unreadable"),
    ];

    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn parse(name: &str) -> Self {
        Self::NAMES.iter().find(|(_, known)| *known == name).map_or(Self::Clean, |(state, _)| *state)
    }
}

/// A record as it is served: its working copy if it has one, otherwise what the log says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub id: String,
    pub fields: Fields,
    /// Empty unless the record is contested.
    pub sides: Vec<Side>,
    pub file_state: FileState,
}

impl Fields {
    /// The body of the record that has these fields.
    pub fn body(&self) -> &str {
        self.text(BODY).unwrap_or_default()
    }
}

impl Record {
    pub fn new(id: impl Into<String>, fields: Fields) -> Self {
        Self { id: id.into(), fields, ..Self::default() }
    }

    pub fn type_name(&self) -> &str {
        type_name(&self.fields)
    }

    pub fn title(&self) -> Option<&str> {
        title(&self.fields)
    }

    pub fn description(&self) -> Option<&str> {
        description(&self.fields)
    }

    pub fn body(&self) -> &str {
        self.fields.body()
    }

    pub fn tags(&self) -> Vec<&str> {
        tags(&self.fields)
    }

    /// `strauss_status`, else OKF's `status`, else draft for our own types and accepted for others.
    pub fn status(&self) -> Status {
        if self.fields.contains_key(STATUS) {
            return self.fields.word(STATUS).unwrap_or(Status::Draft);
        }
        match self.fields.text("status").map(|status| status.trim().to_lowercase()).as_deref() {
            Some("stable") => Status::Accepted,
            Some("deprecated") => Status::Superseded,
            None if self.type_name().parse::<RecordType>().is_err() => Status::Accepted,
            _ => Status::Draft,
        }
    }

    pub fn standing(&self) -> Standing {
        self.status().standing()
    }

    pub fn generated(&self) -> Stamp<'_> {
        Stamp::read(self.fields.value("generated"))
    }

    pub fn generated_at(&self) -> Option<&str> {
        self.fields.value("generated")["at"].as_str()
    }

    pub fn generated_by(&self) -> Option<&str> {
        self.fields.value("generated")["by"].as_str()
    }

    pub fn stale_after(&self) -> Option<&str> {
        self.fields.text("stale_after")
    }

    pub fn verified(&self) -> &[Value] {
        self.fields.list("verified")
    }

    /// The steps by which someone could verify it.
    pub fn how_to_verify(&self) -> Vec<&str> {
        self.fields.texts("strauss_verify")
    }

    pub fn materiality(&self) -> Option<Materiality> {
        self.fields.word("strauss_materiality")
    }

    pub fn confidence(&self) -> Option<Confidence> {
        self.fields.word("strauss_confidence")
    }

    pub fn owner(&self) -> Option<&str> {
        self.fields.text("strauss_owner")
    }

    pub fn resource(&self) -> Option<&str> {
        self.fields.text("resource")
    }

    pub fn is_assumption(&self) -> bool {
        self.fields.flag(ASSUMPTION)
    }

    pub fn supersedes(&self) -> Vec<&str> {
        self.fields.texts(SUPERSEDES)
    }

    pub fn would_supersede(&self) -> Vec<&str> {
        self.fields.texts(WOULD_SUPERSEDE)
    }

    pub fn superseded_by(&self) -> Option<&str> {
        self.fields.text(SUPERSEDED_BY)
    }

    pub fn anchors(&self) -> Vec<Anchor> {
        AnchorEntries::read(&self.fields).anchors()
    }

    pub fn is_blocking(&self) -> bool {
        self.fields.word("strauss_materiality") == Some(Materiality::Blocking)
    }

    pub fn checks(&self) -> Checks {
        Checks::in_fields(&self.fields)
    }

    /// The title and the resource of each source. Either may be empty.
    pub fn sources(&self) -> impl Iterator<Item = [&str; 2]> {
        let sources = self.fields.list("sources").iter();
        sources.map(|source| ["title", "resource"].map(|key| source[key].as_str().unwrap_or_default()))
    }

    pub fn source_ids(&self) -> Vec<&str> {
        self.fields.list("sources").iter().filter_map(|source| source["id"].as_str()).collect()
    }

    /// The targets of `strauss_links`.
    pub fn link_targets(&self) -> Vec<&str> {
        self.fields.list(LINKS).iter().filter_map(|link| link["target"].as_str()).collect()
    }

    /// A quarter, rounded up, of the UTF-16 length of the body and the frontmatter as compact JSON.
    pub fn tokens(&self) -> usize {
        let frontmatter: std::collections::BTreeMap<_, _> =
            self.fields.iter().filter(|(key, _)| !is_internal(key)).collect();
        let json = serde_json::to_string(&frontmatter).unwrap_or_default();
        (utf16_len(self.body()) + utf16_len(&json)).div_ceil(4)
    }
}

/// Who wrote or verified a record, and when. What its file does not say is empty.
#[derive(Clone, Copy, Debug)]
pub struct Stamp<'a> {
    pub by: &'a str,
    pub at: &'a str,
    pub note: &'a str,
}

impl<'a> Stamp<'a> {
    pub fn read(value: &'a Value) -> Self {
        let [by, at, note] = ["by", "at", "note"].map(|key| value[key].as_str().unwrap_or_default());
        Self { by, at, note }
    }
}

/// What is known of a record without reading its body.
#[derive(Clone, Debug)]
pub struct Summary {
    pub id: String,
    pub type_name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub status: Status,
    pub stale_after: Option<String>,
    pub generated_at: Option<String>,
    pub generated_by: Option<String>,
    pub is_verified: bool,
    pub tokens: usize,
}

pub fn description(fields: &Fields) -> Option<&str> {
    fields.text("description")
}

/// A record's type. Note-taking tools write it as a list, whose first item then counts.
pub fn type_name(fields: &Fields) -> &str {
    first_text(fields.value("type")).unwrap_or_default()
}

/// A record's `title`, or else the `# ` heading that its body starts with.
pub fn title(fields: &Fields) -> Option<&str> {
    let heading = || fields.body().lines().next()?.strip_prefix("# ").map(str::trim);
    first_text(fields.value("title")).or_else(heading)
}

/// A record's tags, without the space around them. A comma separates two.
pub fn tags(fields: &Fields) -> Vec<&str> {
    let parts = fields.texts("tags").into_iter().flat_map(|tags| tags.split(COMMAS));
    let mut seen = std::collections::HashSet::new();
    parts.map(str::trim).filter(|tag| !tag.is_empty() && seen.insert(*tag)).collect()
}

/// The tags that find a record: each of [`tags`], and one with a comma also as a whole.
pub fn tags_to_find(fields: &Fields) -> Vec<&str> {
    let mut all = tags(fields);
    all.extend(fields.texts("tags").into_iter().map(str::trim).filter(|tag| tag.contains(COMMAS)));
    all
}

fn first_text(value: &Value) -> Option<&str> {
    value.as_str().or_else(|| value.as_array()?.iter().find_map(first_text))
}

/// Whether a field is ours, and so no frontmatter key.
pub fn is_internal(key: &str) -> bool {
    key.starts_with('$') && !key.starts_with("$$")
}

/// Whether two states of a record make the same file.
pub fn same_in_file(a: &Fields, b: &Fields) -> bool {
    let in_file = |(key, _): &(&String, &Value)| *key != BASELINES;
    a.iter().filter(in_file).eq(b.iter().filter(in_file))
}

/// The token estimate for any text.
pub fn estimate_tokens(text: &str) -> usize {
    utf16_len(text).div_ceil(4)
}

fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}
