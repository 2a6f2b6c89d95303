//! A citation as it is asked for, as it is kept, and as it stands to the present code.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::vocabulary::EvidenceKind;

// The descriptions are terse because a dozen tool schemas repeat them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub file_path: String,
    /// `name` or `Type::name`
    pub symbol: Option<String>,
    /// `N` or `N-M`
    pub line_range: Option<LineRange>,
    /// A quote; `...` is a gap
    pub excerpt: Option<String>,
    pub kind: Option<EvidenceKind>,
    pub ref_sha: Option<String>,
    pub note: Option<String>,
}

impl Citation {
    /// A citation of a whole file as it is on disk.
    pub fn of(file_path: impl Into<String>) -> Self {
        Self { file_path: file_path.into(), ..Self::default() }
    }
}

/// Lines counted from 1, with both ends included. Written `N` or `N-M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineRange {
    pub start: usize,
    pub end: usize,
}

impl LineRange {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end: end.max(start) }
    }

    pub fn count(self) -> usize {
        self.end - self.start + 1
    }

    pub fn contains(self, inner: LineRange) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    pub fn overlaps(self, other: LineRange) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl FromStr for LineRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let line = |part: &str| part.trim().trim_start_matches('L').parse::<u32>().ok().map(|n| n as usize);
        let (start, end) = text.split_once('-').unwrap_or((text, text));
        match (line(start), line(end)) {
            (Some(start), Some(end)) if 1 <= start && start <= end => Ok(Self { start, end }),
            _ => Err(format!("`{text}` is no line range: write N or N-M, counting from 1, lowest first")),
        }
    }
}

impl fmt::Display for LineRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count() {
            1 => write!(f, "{}", self.start),
            _ => write!(f, "{}-{}", self.start, self.end),
        }
    }
}

impl Serialize for LineRange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for LineRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

impl JsonSchema for LineRange {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "LineRange".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}

/// A checked citation: all that is needed to judge it by content, with its commit gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cited {
    pub file_path: String,
    /// Absent when the whole file is cited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line_range: Option<LineRange>,
    /// As the writer named it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The full commit id. Absent outside git and before the first commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ref_sha: Option<String>,
    /// The file on disk was not the file in that commit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uncommitted: bool,
    /// Git's id for the file's content, with LF line ends.
    pub blob: String,
    /// The cited lines, unless they are past the limit or are no text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Absent when the file is no text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<Marks>,
    /// Why an imported citation could not be checked. It then holds only what its source said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
}

impl Cited {
    /// Its digests are empty, which every release judges as `unknown`.
    pub fn unchecked(Citation { file_path, symbol, line_range, ref_sha, .. }: Citation, why: String) -> Self {
        let (marks, unchecked) = (Some(Marks::default()), Some(why));
        Self { file_path, symbol, line_range, ref_sha, marks, unchecked, ..Self::default() }
    }

    /// Where the code was when it was cited.
    pub fn location(&self) -> Location {
        Location { file_path: self.file_path.clone(), line_range: self.line_range }
    }

    /// What to tell the writer if the lines of the cited symbol are only a guess.
    pub fn guess_notice(&self) -> Option<String> {
        let marks = self.marks.as_ref().filter(|marks| !marks.reach.is_empty())?;
        Some(format!(
            "{} is only a guess at {}, because that code is not parsed. A change to any line that may belong to it counts as drift. `line_range` or `excerpt` cites exact lines.",
            self.location(),
            marks.scope
        ))
    }

    /// Whether both cite the same text, wherever it stood.
    pub fn same_text(&self, other: &Cited) -> bool {
        match (&self.marks, &other.marks) {
            (Some(ours), Some(theirs)) => ours.lines_digest() == theirs.lines_digest(),
            _ => self.blob == other.blob && self.line_range == other.line_range,
        }
    }

    /// As [`Cited::same_text`], but for layout.
    pub fn same_code(&self, other: &Cited) -> bool {
        let tokens = |cited: &Cited| {
            cited.marks.as_ref().map(|marks| marks.tokens.clone()).filter(|tokens| !tokens.is_empty())
        };
        if let Some((ours, theirs)) = self.marks.as_ref().zip(other.marks.as_ref())
            && !ours.value.is_empty()
            && !theirs.value.is_empty()
        {
            return ours.value == theirs.value;
        }
        self.same_text(other) || tokens(self).is_some_and(|ours| Some(ours) == tokens(other))
    }
}

/// What tells the cited code from its look-alikes. Digests are written `<length>:<hex>`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Marks {
    /// The digest of the lines.
    pub lines: String,
    /// The digest of the tokens, without layout. Empty where the language is not parsed.
    #[serde(skip_serializing_if = "is_default")]
    pub tokens: String,
    /// Short hashes of the tokens just before and just after.
    #[serde(skip_serializing_if = "is_default")]
    pub edges: String,
    /// Short hashes of the lines before, nearest first.
    #[serde(skip_serializing_if = "is_default")]
    pub before: String,
    /// Short hashes of the lines after, nearest first.
    #[serde(skip_serializing_if = "is_default")]
    pub after: String,
    /// Short hashes of the longest words.
    #[serde(skip_serializing_if = "is_default")]
    pub words: String,
    /// The qualified name of the definition that is cited, or that holds the cited lines.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: String,
    /// The whole of that definition is cited, however it grows.
    #[serde(skip_serializing_if = "is_default")]
    pub definition: bool,
    /// The lines begin inside a comment or a string.
    #[serde(skip_serializing_if = "is_default")]
    pub quoted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twins: Option<Twins>,
    /// 1 for a definition in a file that the first release read by other rules.
    #[serde(skip_serializing_if = "is_default")]
    pub revision: u32,
    /// Where the definition's lines are a guess: the digest of all the lines that may belong to it.
    #[serde(skip_serializing_if = "is_default")]
    pub reach: String,
    /// Where a key of a data file is cited: the hash of its value.
    #[serde(skip_serializing_if = "is_default")]
    pub value: String,
    /// By name: short hashes of the definition that holds the lines, and of those in the file that they name.
    #[serde(skip_serializing_if = "is_default")]
    pub nearby: BTreeMap<String, String>,
}

impl Marks {
    /// Stands before the digest of lines that the first release could not find again. It then calls the
    /// citation `unknown`.
    pub const LATER_RULES: &str = "r1/";

    pub fn lines_digest(&self) -> &str {
        self.lines.strip_prefix(Self::LATER_RULES).unwrap_or(&self.lines)
    }
}

/// The other copies of the cited code that its file held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Twins {
    pub count: usize,
    /// How many of them came first.
    pub above: usize,
    /// How well the surroundings of the most similar one fitted these marks.
    pub fit: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A file, or some lines of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file_path: String,
    pub line_range: Option<LineRange>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line_range {
            Some(lines) => write!(f, "{}:{lines}", self.file_path),
            None => f.write_str(&self.file_path),
        }
    }
}

/// How cited code stands to the working tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DriftState {
    Intact,
    Moved,
    Reformatted,
    Changed,
    Gone,
    Ambiguous,
    Unknown,
}

impl DriftState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Intact => "intact",
            Self::Moved => "moved",
            Self::Reformatted => "reformatted",
            Self::Changed => "changed",
            Self::Gone => "gone",
            Self::Ambiguous => "ambiguous",
            Self::Unknown => "unknown",
        }
    }

    /// The cited code is still there.
    pub fn is_fresh(self) -> bool {
        matches!(self, Self::Intact | Self::Moved | Self::Reformatted)
    }

    /// Knowledge that rests on the code needs another look. `Unknown` is neither this nor fresh.
    pub fn needs_look(self) -> bool {
        matches!(self, Self::Changed | Self::Gone | Self::Ambiguous)
    }
}

impl fmt::Display for DriftState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The verdict on one citation. Flattened into an item it gives `drift`, `location` and the rest.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Drift {
    #[serde(rename = "drift")]
    pub state: DriftState,
    /// Where the code, or what became of it, is now.
    pub location: Option<Location>,
    /// From the cited text to the present text, for `changed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The equally good places, for `ambiguous`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Location>,
    /// For code that is the same: the definitions that hold it or that it names, and have changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nearby_changed: Vec<String>,
}

impl Drift {
    pub fn at(state: DriftState, location: Location) -> Self {
        Self {
            state,
            location: Some(location),
            diff: None,
            reason: None,
            candidates: Vec::new(),
            nearby_changed: Vec::new(),
        }
    }

    pub fn nowhere(state: DriftState, reason: impl Into<String>) -> Self {
        Self {
            state,
            location: None,
            diff: None,
            reason: Some(reason.into()),
            candidates: Vec::new(),
            nearby_changed: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_line_range_is_read_as_people_write_it() {
        for (typed, meant) in [(json!("7"), "7"), (json!(7), "7"), (json!("L3 - L9"), "3-9")] {
            assert_eq!(LineRange::deserialize(typed).unwrap().to_string(), meant);
        }
        for wrong in ["0", "9-3", "-1", "a", "1-2-3", "", "99999999999999999999"] {
            assert!(wrong.parse::<LineRange>().is_err(), "{wrong}");
        }
    }
}
