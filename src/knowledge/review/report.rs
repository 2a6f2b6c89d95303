//! What a diff means for what the project knows.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::docs::StaleMention;
use crate::model::Fields;
use crate::model::Kind;
use crate::model::check::CheckResult;
use crate::model::cited::{Drift, LineRange, Location};
use crate::model::record::BODY;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Review {
    /// The commit that the diff starts from. Absent before the first commit.
    pub from: Option<String>,
    /// Absent for the working tree.
    pub to: Option<String>,
    pub files_changed: usize,
    /// All live knowledge that cites a changed file.
    pub touched: Vec<ReviewedItem>,
    /// The part of it that needs another look because of this diff.
    pub in_doubt: Vec<ReviewedItem>,
    /// What the diff adds to the base.
    pub added: Vec<ReviewedItem>,
    /// The live records and claims with a check that fails at the end of the diff.
    pub violated: Vec<ViolatedItem>,
    /// What stood before the diff, and no longer does.
    pub retired: Vec<RetiredItem>,
    /// What stood before the diff, and now says something else.
    pub edited: Vec<EditedItem>,
    /// What cites code that changed, and has been reanchored or verified so that it does not warn.
    pub reaccepted: Vec<ReacceptedItem>,
    /// What documents mention, and the diff removes or renames.
    pub stale_docs: Vec<StaleMention>,
    /// Entities on which two branches disagree, as `<kind>:<id>` or a record's id.
    pub contested: Vec<String>,
    /// Records whose files do not say what the log says.
    pub unsynced: Vec<String>,
    /// What the review could not see.
    pub unchecked: Vec<Unchecked>,
    /// The conditions that were asked for, and that are met or cannot be ruled out.
    pub failed: Vec<FailOn>,
}

/// A record, or something that the survey holds.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReviewedItem {
    pub kind: Kind,
    pub id: String,
    pub title: String,
    /// It is a record whose materiality is `blocking`, or was before the diff.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocking: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<ReviewedCitation>,
}

/// One citation, as it stands after the diff.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReviewedCitation {
    /// The evidence's id, or the anchor's label.
    pub id: String,
    pub cited: Location,
    #[serde(flatten)]
    pub drift: Drift,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ViolatedItem {
    #[serde(flatten)]
    pub item: ReviewedItem,
    /// Those of its checks that fail.
    pub checks: Vec<ViolatedCheck>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ViolatedCheck {
    #[serde(flatten)]
    pub result: CheckResult,
    /// What the check counts in the code before the diff, if that is known.
    pub count_before: Option<usize>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RetiredItem {
    #[serde(flatten)]
    pub item: ReviewedItem,
    pub state: Retirement,
    pub replaced_by: Vec<ReviewedItem>,
    pub reason: Option<String>,
    /// A record's file in the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Retirement {
    Superseded,
    Rejected,
    Invalidated,
    RuledOut,
    /// The base no longer has it, as after a revert.
    Removed,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EditedItem {
    #[serde(flatten)]
    pub item: ReviewedItem,
    pub changes: Vec<FieldChange>,
    /// What the writers gave as their reasons.
    pub reasons: Vec<String>,
    /// A record's file in the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
}

/// One field before and after the diff. Null stands for none.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FieldChange {
    /// For a record, a frontmatter key or `body`.
    pub field: String,
    pub before: Value,
    pub after: Value,
}

impl FieldChange {
    /// `None` if the stored field `name` is the same in both.
    pub fn between(name: &str, before: &Fields, after: &Fields) -> Option<Self> {
        let (before, after) = (before.value(name), after.value(name));
        let field = if name == BODY { "body" } else { name }.to_owned();
        (before != after).then(|| Self { field, before: before.clone(), after: after.clone() })
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReacceptedItem {
    #[serde(flatten)]
    pub item: ReviewedItem,
    pub code: Vec<AcceptedCode>,
    pub notes: Vec<Acceptance>,
}

/// One citation whose code was recorded anew although it differs.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AcceptedCode {
    /// The evidence's id, or the anchor's label.
    pub id: String,
    /// What was cited before the diff.
    pub cited: Location,
    pub location: Location,
    /// Absent where neither the log nor this clone has the earlier text.
    pub diff: Option<String>,
}

/// Who accepted changed code, how, and why.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Acceptance {
    pub operation: String,
    pub by: String,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    Drifted,
    Contested,
    Unsynced,
    Violated,
    Weakened,
    StaleDocs,
}

impl FailOn {
    /// Those that depend on the base.
    pub const OF_BASE: &[Self] =
        &[Self::Drifted, Self::Contested, Self::Unsynced, Self::Violated, Self::Weakened];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Drifted => "drifted",
            Self::Contested => "contested",
            Self::Unsynced => "unsynced",
            Self::Violated => "violated",
            Self::Weakened => "weakened",
            Self::StaleDocs => "stale-docs",
        }
    }
}

/// Something that keeps a review from knowing.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unchecked {
    pub cause: Cause,
    pub problem: String,
    pub remedy: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The conditions that it fails, where they are asked for.
    pub fails: &'static [FailOn],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    NoBase,
    OtherBase,
    NotInGit,
    DamagedLog,
    UnknownFormat,
    RemovedEvents,
    PageWithoutEvent,
    UnreadableRecord,
    MissingEvidence,
    UnknownCode,
    UnknownCheck,
    UnknownDocs,
}

impl Unchecked {
    pub fn new(
        cause: Cause,
        fails: &'static [FailOn],
        problem: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { cause, problem: problem.into(), remedy: remedy.into(), location: None, fails }
    }

    pub fn at(self, file_path: impl Into<String>, line: Option<usize>) -> Self {
        let line_range = line.map(|line| LineRange::new(line, line));
        Self { location: Some(Location { file_path: file_path.into(), line_range }), ..self }
    }
}

impl Review {
    /// Whether the condition is met, or cannot be ruled out.
    pub fn fails(&self, condition: FailOn) -> bool {
        self.meets(condition) || self.unchecked.iter().any(|gap| gap.fails.contains(&condition))
    }

    /// The touched items that are neither in doubt nor reaccepted.
    pub fn also_touched(&self) -> impl Iterator<Item = &ReviewedItem> {
        let listed = self.in_doubt.iter().chain(self.reaccepted.iter().map(|reaccepted| &reaccepted.item));
        let listed: HashSet<_> = listed.map(|item| (item.kind, &item.id)).collect();
        self.touched.iter().filter(move |item| !listed.contains(&(item.kind, &item.id)))
    }

    /// The blocking records that the diff retires, edits or reaccepts, sorted.
    pub fn weakened_ids(&self) -> Vec<&str> {
        let items = (self.retired.iter().map(|retired| &retired.item))
            .chain(self.edited.iter().map(|edited| &edited.item))
            .chain(self.reaccepted.iter().map(|reaccepted| &reaccepted.item));
        Vec::from_iter(
            items.filter(|item| item.blocking).map(|item| item.id.as_str()).collect::<BTreeSet<_>>(),
        )
    }

    fn meets(&self, condition: FailOn) -> bool {
        match condition {
            // Evidence that nothing uses misleads nobody, and cannot be retired.
            FailOn::Drifted => self.in_doubt.iter().any(|one| one.kind != Kind::Evidence),
            FailOn::Contested => !self.contested.is_empty(),
            FailOn::Unsynced => !self.unsynced.is_empty(),
            FailOn::Violated => !self.violated.is_empty(),
            FailOn::Weakened => !self.weakened_ids().is_empty(),
            FailOn::StaleDocs => !self.stale_docs.is_empty(),
        }
    }
}

impl ReviewedCitation {
    /// Where to send a reader: where the code is, or else where it was.
    pub fn place(&self) -> &Location {
        self.drift.location.as_ref().unwrap_or(&self.cited)
    }
}
