//! The two ends of a review.

use crate::git::Git;
use crate::model::{Code, Error, Result};

pub struct Range {
    /// Absent before the first commit.
    pub from: Option<String>,
    /// Absent for the working tree.
    pub to: Option<String>,
    /// Whether `from` may be on another branch, with work that `to` never had.
    pub is_direct: bool,
}

impl Range {
    /// `A...B` starts at the merge base, `A` is `A...HEAD`, and `A..B` takes `A` as it is. With no range,
    /// from HEAD to the working tree.
    pub fn resolve(git: &Git, range: Option<&str>) -> Result<Self> {
        let Some(range) = range.map(str::trim).filter(|range| !range.is_empty()) else {
            return Ok(Self { from: git.head()?, to: None, is_direct: false });
        };
        let direct = range.split_once("..").filter(|_| !range.contains("..."));
        let (start, end) = direct.or(range.split_once("...")).unwrap_or((range, ""));
        let (from, to) = (commit(git, start)?, commit(git, end)?);
        if start.is_empty() && from == to {
            return Err(Error::new(
                Code::Usage,
                format!("the range {range:?} has no start, so it compares HEAD with itself"),
                "Name the branch to compare with, as in `origin/main...HEAD`. Is a variable not set?",
            ));
        }
        let from = if direct.is_some() { from } else { git.merge_base(&from, &to)? };
        Ok(Self { from: Some(from), to: Some(to), is_direct: direct.is_some() })
    }
}

fn commit(git: &Git, end: &str) -> Result<String> {
    git.resolve_commit(if end.is_empty() { "HEAD" } else { end }).map_err(|error| {
        if error.code() != Code::UnknownRevision || !git.has_cut_history() {
            return error;
        }
        error.with_hint(
            "This clone is shallow. Fetch that branch with its history; in GitHub Actions, check out with \
             `fetch-depth: 0`.",
        )
    })
}
