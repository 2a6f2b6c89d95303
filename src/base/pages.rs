//! The survey as markdown: which files there are, and what they say. It depends on the events alone.

use crate::model::{Key, Result};
use crate::store::Store;

pub fn finding_path(id: &str) -> String {
    format!("findings/{id}.md")
}

/// The findings whose files must be written again after these entities changed.
pub fn findings_affected(_store: &Store, _changed: &[Key]) -> Result<Vec<String>> {
    Ok(Vec::new())
}

/// The text of a finding's file; `None` if there is no such finding.
pub fn finding_file(_store: &Store, _id: &str) -> Result<Option<String>> {
    Ok(None)
}

/// Each page's path from the base's folder (`survey/...`) and its text. Empty if there is no survey.
pub fn survey_pages(_store: &Store) -> Result<Vec<(String, String)>> {
    Ok(Vec::new())
}
