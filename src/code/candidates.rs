//! The files that cited code may have moved to. With the cited commit, only those that have changed since.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::disk::Content;
use super::language::Language;
use super::search::Sieve;
use super::source::Source;
use super::workspace::Workspace;
use crate::git::{Entry, Git};
use crate::model::{Error, Result};
use crate::platform::parallel;

/// For this many commits in one call git is asked what has changed since. After that it is cheaper
/// to sift every file once.
const NARROWED_SEARCHES: usize = 3;

type Paths = Rc<BTreeSet<String>>;

/// The files of one language.
#[derive(Default)]
pub struct Candidates {
    pub sifted: Vec<(String, Arc<Sieve>)>,
    /// Those that this clone cannot read, with the cause.
    pub unread: Vec<(String, Error)>,
}

/// What the searches of one call share.
#[derive(Default)]
pub struct Sifted {
    uncommitted: Option<Rc<[String]>>,
    /// By commit. `None` where git cannot tell.
    changed: HashMap<String, Option<Paths>>,
    sieves: HashMap<String, Option<Arc<Sieve>>>,
    /// By the commit that they have changed since, with all files under `None`, and by language.
    candidates: HashMap<(Option<String>, Option<Language>), Rc<Candidates>>,
}

/// Code is followed only between files for which this is the same.
pub fn family(path: &str) -> Option<Language> {
    Language::of(path).map(Language::family)
}

impl Workspace {
    pub(super) fn candidates(
        &self,
        commit: Option<&str>,
        language: Option<Language>,
    ) -> Result<Rc<Candidates>> {
        let may_narrow = |commit: &&str| {
            let changed = &self.seen.borrow().sifted.changed;
            changed.len() < NARROWED_SEARCHES || changed.contains_key(*commit)
        };
        let changed =
            commit.filter(may_narrow).map(|commit| self.changed_since(commit)).transpose()?.flatten();
        let key = (commit.filter(|_| changed.is_some()).map(str::to_owned), language);
        if let Some(known) = self.seen.borrow().sifted.candidates.get(&key) {
            return Ok(known.clone());
        }
        let mut paths: Vec<String> = match changed {
            Some(changed) => changed.iter().cloned().collect(),
            None => self.files_with_submodules()?,
        };
        paths.retain(|path| family(path) == language && self.is_plain(path));
        if !self.is_pinned() {
            let disk = &self.disk;
            parallel::for_each(&paths, |path| drop(disk.sieve(path)));
        }
        let mut candidates = Candidates::default();
        for path in paths {
            match self.sieve(&path) {
                Ok(sieve) => candidates.sifted.extend(sieve.map(|sieve| (path, sieve))),
                Err(cause) => candidates.unread.push((path, cause)),
            }
        }
        let candidates = Rc::new(candidates);
        self.seen.borrow_mut().sifted.candidates.insert(key, candidates.clone());
        Ok(candidates)
    }

    /// Whether the path may be cited, and goes through no link.
    pub(super) fn is_plain(&self, path: &str) -> bool {
        self.contain(path).is_ok_and(|real| real == path)
    }

    pub(super) fn sieve(&self, path: &str) -> Result<Option<Arc<Sieve>>> {
        if let Some(sieve) = (!self.is_pinned()).then(|| self.disk.sieve(path)).flatten() {
            return Ok(Some(sieve));
        }
        if let Some(known) = self.seen.borrow().sifted.sieves.get(path) {
            return Ok(known.clone());
        }
        let sieve = self.committed_source(path)?.map(|source| Arc::new(Sieve::new(source.text())));
        self.seen.borrow_mut().sifted.sieves.insert(path.to_owned(), sieve.clone());
        Ok(sieve)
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
        if let Some(known) = self.seen.borrow().sifted.changed.get(commit) {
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
            changed = Some(Rc::new(paths.into_iter().collect()));
        }
        self.seen.borrow_mut().sifted.changed.insert(commit.to_owned(), changed.clone());
        Ok(changed)
    }

    fn uncommitted(&self, git: &Git, head: &str) -> Result<Rc<[String]>> {
        if let Some(known) = &self.seen.borrow().sifted.uncommitted {
            return Ok(known.clone());
        }
        let paths: Rc<[String]> =
            if self.is_pinned() { Rc::default() } else { git.paths_touched(head)?.into() };
        self.seen.borrow_mut().sifted.uncommitted = Some(paths.clone());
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
            Some(_) if git.entry(&commit, ".gitmodules")? == Entry::Absent => {}
            Some(paths) => {
                for path in paths {
                    if let Entry::Submodule { folder, commit } = git.entry(&commit, path)? {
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
