//! The ways in which a base can be less than it seems, so that a review would pass for lack of knowledge.

mod bases;
mod files;
mod log;

use super::diff::Diff;
use super::report::{FailOn, Unchecked};
use crate::model::Result;

pub fn find(diff: &Diff, fail_on: &[FailOn]) -> Result<Vec<Unchecked>> {
    if let Some(no_base) = diff.no_base()? {
        return Ok(vec![no_base]);
    }
    let mut found = diff.unread_lines()?;
    found.extend(diff.other_bases());
    if let Some(files) = &diff.files {
        found.extend(diff.not_in_git(files)?);
        found.extend(diff.removed_events(files)?);
        found.extend(diff.pages(files, fail_on)?);
        found.extend(diff.unreadable_records(files)?);
    }
    Ok(found)
}
