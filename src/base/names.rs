//! The names of a base's files, and what each name stands for.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::copy_names;
use crate::model::ids;
use crate::model::record::NO_DECISION;

pub const INDEX: &str = "INDEX.md";
pub const SURVEY: &str = "survey";
pub const FINDINGS: &str = "findings";
pub const ATTRIBUTES: &str = ".gitattributes";
pub const LOG: &str = "log.jsonl";
/// The folder of the segments layout.
pub const SEGMENTS: &str = "log";
/// Marks a base whose new events are files of their own.
pub const LOG_LAYOUT: &str = ".log-layout";
pub const LOCAL: &str = ".local";
/// Marks a base that is a repository of its own.
pub const STORAGE_MODE: &str = ".storage-mode";

/// The length of an event's id, which names its segment.
const EVENT_ID_BYTES: usize = 36;

/// Where new events go. Both places are always read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogLayout {
    Single,
    Segments,
}

impl LogLayout {
    pub fn of(base: &Path) -> Self {
        if base.join(LOG_LAYOUT).is_file() { Self::Segments } else { Self::Single }
    }

    pub(super) fn file_for(self, event_id: &str) -> String {
        match self {
            Self::Single => LOG.to_owned(),
            Self::Segments => format!("{SEGMENTS}/{event_id}.jsonl"),
        }
    }
}

pub fn file_name(id: &str) -> String {
    format!("{id}.md")
}

pub fn finding_path(id: &str) -> String {
    format!("{FINDINGS}/{id}.md")
}

/// The files and folders that the segments layout keeps out of git.
pub fn page_names() -> [String; 3] {
    [INDEX.to_owned(), SURVEY.to_owned(), format!("{NO_DECISION}.md")]
}

/// What a file of the base is to us, by its path from the base's folder.
pub enum Role<'a> {
    Log,
    Record(&'a str),
}

pub fn role(name: &str) -> Option<Role<'_>> {
    let segment = name.strip_prefix(SEGMENTS).and_then(|rest| rest.strip_prefix('/'));
    if name == LOG
        || segment
            .is_some_and(|file| file.ends_with(".jsonl") && !file.contains('/') && !file.starts_with('.'))
    {
        return (!is_log_copy(name)).then_some(Role::Log);
    }
    name.strip_suffix(".md").filter(|id| ids::is_record_id(id)).map(Role::Record)
}

/// As [`role`], where a copy of the log counts too: it is read, so that it can be reported.
pub fn watched_role(name: &str) -> Option<Role<'_>> {
    role(name).or_else(|| is_log_copy(name).then_some(Role::Log))
}

/// Whether `name` is a conflict copy or a backup of the log, of a segment, or of the segments' folder.
pub fn is_log_copy(name: &str) -> bool {
    let Some((stem, ending)) = name.split_once(".jsonl").filter(|_| !name.ends_with(".md")) else {
        return false;
    };
    match stem.split_once('/') {
        None if stem == SEGMENTS => !ending.is_empty() && !ending.contains('/'),
        None => copy_names::extends(stem, SEGMENTS),
        Some((_, file)) if file.contains('/') || file.starts_with('.') => false,
        Some((SEGMENTS, file)) => {
            let is_event_id = |start: &str| uuid::Uuid::try_parse(start).is_ok();
            !ending.is_empty()
                || copy_names::is_marked(file)
                || file.len() > EVENT_ID_BYTES && file.get(..EVENT_ID_BYTES).is_some_and(is_event_id)
        }
        Some((folder, _)) => is_copy_of_folder(folder, SEGMENTS),
    }
}

pub fn is_copy_of_folder(folder: &str, original: &str) -> bool {
    copy_names::extends(folder, original)
        && (copy_names::is_marked(folder) || copy_names::is_tool_suffix(&folder[original.len()..]))
}
