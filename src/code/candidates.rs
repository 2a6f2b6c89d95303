//! The files that cited code may have moved to. With the cited commit, only those that have changed since.

use std::sync::Arc;

use super::call_cache::{Candidates, Paths};
use super::content::Content;
use super::languages::family;
use super::source::Source;
use super::word_filter::WordFilter;
use super::workspace::Workspace;
use crate::git::{Git, TreeEntry};
use crate::model::Result;
use crate::platform::parallel;

/// For this many commits in one call git is asked what has changed since. After that it is cheaper
/// to build a word filter for every file once.
const NARROWED_SEARCHES: usize = 3;

impl Workspace {
    pub(super) fn candidates(
        &self,
        commit: Option<&str>,
        language: Option<&'static str>,
    ) -> Result<Arc<Candidates>> {
        let may_narrow = |commit: &&str| {
            let changed = &self.cache.borrow().search.changed;
            changed.len() < NARROWED_SEARCHES || changed.contains_key(*commit)
        };
        let changed =
            commit.filter(may_narrow).map(|commit| self.changed_since(commit)).transpose()?.flatten();
        let key = (commit.filter(|_| changed.is_some()).map(str::to_owned), language);
        if let Some(known) = self.cache.borrow().search.candidates.get(&key) {
            return Ok(known.clone());
        }
        let mut paths: Vec<String> = match changed {
            Some(changed) => changed.iter().cloned().collect(),
            None => self.files_with_submodules()?,
        };
        paths.retain(|path| family(path) == language && self.is_citable(path));
        if !self.is_pinned() {
            let disk = &self.disk;
            parallel::for_each(&paths, |path| drop(disk.word_filter(path)));
        }
        let mut candidates = Candidates::default();
        for path in paths {
            match self.word_filter(&path) {
                Ok(word_filter) => {
                    candidates.filters.extend(word_filter.map(|word_filter| (path, word_filter)))
                }
                Err(cause) => candidates.unread.push((path, cause)),
            }
        }
        let candidates = Arc::new(candidates);
        self.cache.borrow_mut().search.candidates.insert(key, candidates.clone());
        Ok(candidates)
    }

    /// Whether the path may be cited, and goes through no link.
    pub(super) fn is_citable(&self, path: &str) -> bool {
        self.contain(path).is_ok_and(|real| real == path)
    }

    pub(super) fn word_filter(&self, path: &str) -> Result<Option<Arc<WordFilter>>> {
        if let Some(word_filter) = (!self.is_pinned()).then(|| self.disk.word_filter(path)).flatten() {
            return Ok(Some(word_filter));
        }
        if let Some(known) = self.cache.borrow().search.word_filters.get(path) {
            return Ok(known.clone());
        }
        let word_filter = self.committed_source(path)?.map(|source| Arc::new(WordFilter::new(source.text())));
        self.cache.borrow_mut().search.word_filters.insert(path.to_owned(), word_filter.clone());
        Ok(word_filter)
    }

    /// The text of a candidate, on disk or not.
    pub(super) fn candidate_source(&self, path: &str) -> Option<Arc<Source>> {
        let on_disk = (!self.is_pinned()).then(|| self.disk.version(path).ok().flatten()).flatten();
        on_disk.map_or_else(|| self.committed_source(path).ok()?, |(_, content)| content.into_text())
    }

    /// A file of the pinned commit, or one that a sparse checkout leaves out. A search fetches nothing.
    fn committed_source(&self, path: &str) -> Result<Option<Arc<Source>>> {
        let is_sparse = || self.git().map_or(Ok(false), |git| git.leaves_out(path));
        if !self.is_pinned() && !is_sparse()? {
            return Ok(None);
        }
        let version = self.revision()?.map(|commit| self.version(&commit, path, false)).transpose()?;
        Ok(version.flatten().map(|(_, content)| content).and_then(Content::into_text))
    }

    /// The files that may differ from what they were at `commit`, if this clone can tell.
    pub(super) fn changed_since(&self, commit: &str) -> Result<Option<Paths>> {
        let Some(git) = self.git().filter(|_| self.has_commit(commit)) else { return Ok(None) };
        if let Some(known) = self.cache.borrow().search.changed.get(commit) {
            return Ok(known.clone());
        }
        let Some(present) = self.revision()? else { return Ok(None) };
        // A clone without old trees cannot compare them, and then every file is a candidate.
        let committed =
            if present == commit { Some(Vec::new()) } else { git.paths_between(commit, &present).ok() };
        let mut changed = None;
        if let Some(mut paths) = committed {
            paths.extend(self.uncommitted(git, &present)?.iter().cloned());
            paths.extend(self.submodule_files(Some(&paths))?);
            changed = Some(Arc::new(paths.into_iter().collect()));
        }
        self.cache.borrow_mut().search.changed.insert(commit.to_owned(), changed.clone());
        Ok(changed)
    }

    fn uncommitted(&self, git: &Git, head: &str) -> Result<Arc<[String]>> {
        if let Some(known) = &self.cache.borrow().search.uncommitted {
            return Ok(known.clone());
        }
        let paths: Arc<[String]> =
            if self.is_pinned() { Arc::default() } else { git.paths_touched(head)?.into() };
        self.cache.borrow_mut().search.uncommitted = Some(paths.clone());
        Ok(paths)
    }

    /// [`Workspace::files`], and after them those of the submodules that are checked out.
    pub fn files_with_submodules(&self) -> Result<Vec<String>> {
        Ok([self.files()?.to_vec(), self.submodule_files(None)?].concat())
    }

    /// The files of the submodules that are `among` these paths, or else of all.
    fn submodule_files(&self, among: Option<&[String]>) -> Result<Vec<String>> {
        let Some((git, commit)) = self.git().zip(self.revision()?) else { return Ok(Vec::new()) };
        let mut submodules = Vec::new();
        match among {
            None => submodules = git.submodules_at(&commit)?,
            Some(_) if git.entry(&commit, ".gitmodules")? == TreeEntry::Absent => {}
            Some(paths) => {
                for path in paths {
                    if let TreeEntry::Submodule { folder, commit } = git.entry(&commit, path)? {
                        submodules.push((folder, commit));
                    }
                }
            }
        }
        let mut files = files_in(git, submodules, self.is_pinned())?;
        files.retain(|path| !self.is_private(path));
        Ok(files)
    }
}

fn files_in(git: &Git, submodules: Vec<(String, String)>, is_pinned: bool) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for (folder, commit) in submodules {
        let Some(inner) = git.submodule(&folder) else { continue };
        let Some(commit) = (if is_pinned { inner.find_commit(&commit)? } else { inner.head()? }) else {
            continue;
        };
        let own = if is_pinned { inner.tree(&commit, "")?.into_keys().collect() } else { inner.files()? };
        let nested = files_in(&inner, inner.submodules_at(&commit)?, is_pinned)?;
        files.extend(own.into_iter().chain(nested).map(|path| format!("{folder}/{path}")));
    }
    Ok(files)
}
