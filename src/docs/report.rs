//! What a check of the documents found.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct DocsReport {
    /// How many mentions were checked.
    pub checked: usize,
    /// Those in instruction files come first.
    pub stale: Vec<StaleMention>,
    /// How many documents were read.
    pub documents: usize,
    /// How many were passed over as history, or as records of one piece of work.
    pub passed_over: usize,
    /// What the check cannot know. Any entry fails it.
    pub unchecked: Vec<UncheckedDocs>,
}

/// Something that was in the code when its line was written, and is not now.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StaleMention {
    pub file: String,
    pub line: usize,
    pub mention: String,
    /// The commit that removed it; null if that change is not committed, or was made in a merge.
    pub removed_in: Option<String>,
    /// Its new name, or its new path from the root, after a rename.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct UncheckedDocs {
    /// Absent where the cause is the clone's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The cause and the remedy.
    pub message: String,
}

/// What became of a path or a name.
#[derive(Clone)]
pub(super) struct Removal {
    /// The path from the root, or the name.
    pub of: String,
    pub commit: Option<String>,
    pub successor: Option<String>,
}
