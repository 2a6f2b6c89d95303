//! What a diff means for what the project knows.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Kind;
use crate::model::cited::{Drift, LineRange, Location};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Drifted,
    Contested,
    Unsynced,
}

impl FailOn {
    pub const ALL: &[Self] = &[Self::Drifted, Self::Contested, Self::Unsynced];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Drifted => "drifted",
            Self::Contested => "contested",
            Self::Unsynced => "unsynced",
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

    /// The touched items that are not in doubt.
    pub fn also_touched(&self) -> impl Iterator<Item = &ReviewedItem> {
        let in_doubt: HashSet<_> = self.in_doubt.iter().map(|item| (item.kind, &item.id)).collect();
        self.touched.iter().filter(move |item| !in_doubt.contains(&(item.kind, &item.id)))
    }

    fn meets(&self, condition: FailOn) -> bool {
        match condition {
            // Evidence that nothing uses misleads nobody, and cannot be retired.
            FailOn::Drifted => self.in_doubt.iter().any(|one| one.kind != Kind::Evidence),
            FailOn::Contested => !self.contested.is_empty(),
            FailOn::Unsynced => !self.unsynced.is_empty(),
        }
    }
}

impl ReviewedCitation {
    /// Where to send a reader: where the code is, or else where it was.
    pub fn place(&self) -> &Location {
        self.drift.location.as_ref().unwrap_or(&self.cited)
    }
}
