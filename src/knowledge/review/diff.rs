//! One diff, of the code and of the base.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::range::Range;
use super::report::{ReviewedCitation, ReviewedItem};
use crate::base::{BaseDiff, Snapshot, Versions};
use crate::code::Workspace;
use crate::git::Git;
use crate::knowledge::Knowledge;
use crate::model::entities::SurveyEntity;
use crate::model::{Item, Key, Result};
use crate::platform::paths::PortablePath;

pub struct Diff<'a> {
    pub git: &'a Git,
    pub range: &'a Range,
    /// The base as it is at the end of the diff.
    pub base: &'a Snapshot,
    /// The base in this checkout, from which any other version is made.
    pub checkout: &'a Snapshot,
    /// `None` before the first commit.
    pub before: Option<&'a Workspace>,
    pub after: &'a Workspace,
    /// The paths of the code. A submodule is one path.
    pub changed: BTreeSet<String>,
    /// `None` for a base in no repository.
    pub files: Option<BaseFiles>,
    pub added: BTreeSet<Key>,
}

/// The base's own files at the two ends of the diff.
pub struct BaseFiles {
    pub versions: Versions,
    /// Whether the base is in the code's repository, so that the range applies to it. Otherwise the diff
    /// is of its uncommitted changes.
    pub is_in_range: bool,
    pub from: Option<String>,
    /// Whether `from` has the base.
    pub was_there: bool,
    /// The commit that the base is taken from; `None` for the working tree.
    pub to: Option<String>,
    pub diff: BaseDiff,
}

pub fn changed_code(
    git: &Git,
    range: &Range,
    before: Option<&Workspace>,
    after: &Workspace,
) -> Result<BTreeSet<String>> {
    let mut paths = match &range.from {
        Some(from) => git.paths_changed(from, range.to.as_deref())?,
        None => git.files()?,
    };
    paths.retain(|path| !after.is_private(path));
    if let Some(before) = before.filter(|_| range.to.is_none()) {
        // Git also lists a file that was merely touched. What cannot be compared counts as changed.
        let blob = |tree: &Workspace, path: &str| tree.blob_id(path).ok().flatten();
        paths.retain(|path| blob(after, path).is_none_or(|now| blob(before, path) != Some(now)));
    }
    Ok(paths.into_iter().collect())
}

impl BaseFiles {
    /// Another branch is reviewed with its own knowledge; this one with what is not yet committed too.
    pub fn new(versions: Versions, code: &Git, range: &Range) -> Result<Self> {
        let head = versions.git().head()?;
        let has_base = |commit: &Option<String>| commit.as_ref().map_or(Ok(false), |at| versions.is_in(at));
        let is_other_branch = range.to.is_some() && range.to != head;
        let is_in_range = versions.git().root() == code.root()
            && (!is_other_branch || has_base(&range.from)? || has_base(&range.to)?);
        let from = if is_in_range { range.from.clone() } else { head };
        let to = range.to.clone().filter(|_| is_in_range && is_other_branch);
        let diff = versions.diff(from.as_deref(), to.as_deref())?;
        Ok(Self { was_there: has_base(&from)?, versions, is_in_range, from, to, diff })
    }
}

impl Diff<'_> {
    /// Whether the diff changes this file, something in this folder, or the submodule that holds it.
    pub fn changes(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.changed.contains(path)
            || self.changed.range(folder.clone()..).next().is_some_and(|inner| inner.starts_with(&folder))
            || path.match_indices('/').any(|(slash, _)| self.changed.contains(&path[..slash]))
    }

    /// The base's file `name` as someone at the project's root would type it.
    pub fn shown_path(&self, name: &str) -> String {
        let folder = self.after.base_path().map_or_else(|| self.base.dir().to_owned(), PathBuf::from);
        folder.join(name).to_portable_lossy().trim_end_matches('/').to_owned()
    }

    pub fn describe(&self, key: &Key, citations: Vec<ReviewedCitation>) -> Result<ReviewedItem> {
        describe(self.base, key, citations)
    }

    /// As [`Diff::describe`], for an item that `earlier` has too. To stop being blocking is no way out.
    pub fn describe_revised(&self, key: &Key, earlier: &Snapshot) -> Result<ReviewedItem> {
        let item = self.describe(key, Vec::new())?;
        Ok(ReviewedItem { blocking: item.blocking || describe(earlier, key, Vec::new())?.blocking, ..item })
    }
}

pub fn describe(base: &Snapshot, key: &Key, citations: Vec<ReviewedCitation>) -> Result<ReviewedItem> {
    let item = Knowledge::new(base).item(key)?;
    let title = item.as_ref().and_then(|item| match item {
        Item::Survey(SurveyEntity::Evidence(evidence), _) => evidence.note.as_deref(),
        item => item.headline(),
    });
    let (title, blocking) =
        (title.map(str::to_owned), matches!(&item, Some(Item::Record(record)) if record.is_blocking()));
    Ok(ReviewedItem {
        kind: key.kind,
        id: key.id.clone(),
        title: title.unwrap_or_default(),
        blocking,
        citations,
    })
}
