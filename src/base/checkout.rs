//! Whether all that git holds of a base is on disk. If not, a read would answer wrongly, and a write
//! would start a new log that the next commit puts in the place of the old one.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::location::{DEFAULT_FOLDER, STRAUSS_FOLDER};
use super::scan::{LOG, Role, SEGMENTS, role};
use super::{Base, Location, Place};
use crate::git::{self, Git, Layout};
use crate::model::{Code, Error, Result, offenders};

/// What is checked out where a git filter has not run: how it starts, what it is, and the remedy.
const STAND_INS: [(&str, &str, &str); 2] = [
    ("version https://git-lfs", "only a Git LFS pointer", "Run `git lfs pull`."),
    ("\0GITCRYPT", "still encrypted by git-crypt", "Run `git-crypt unlock`."),
];

/// What git holds of a base. Paths are from the base's folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Tracked {
    /// Whether the index has any of its files.
    pub is_tracked: bool,
    /// Of the single log and the segments' folder, those that the index or `HEAD` has.
    pub logs: Vec<String>,
    /// The files that are marked skip-worktree, sorted.
    pub skipped: Vec<String>,
    /// The files that are marked assume-unchanged, sorted.
    pub assumed: Vec<String>,
}

impl Place {
    /// Refuses if `HEAD` has a base that is not on disk, and that would be used in the place of `found`.
    pub fn check_none_is_left_out(&self, found: &Location, settings: &git::Settings) -> Result<()> {
        let Some(layout) = found.layout() else { return Ok(()) };
        let exists = found.exists();
        if exists && (found.is_named || !layout.sparse_rules_path().exists()) {
            return Ok(());
        }
        let in_repository = |dir: &Path| Some(dir.strip_prefix(&layout.root).ok()?.to_str()?.to_owned());
        let candidates: Vec<String> = if found.is_named {
            in_repository(&found.dir).into_iter().collect()
        } else {
            (self.dir.ancestors())
                .flat_map(|folder| [DEFAULT_FOLDER, STRAUSS_FOLDER].map(|name| folder.join(name)))
                .take_while(|dir| !exists || *dir != found.dir)
                .filter_map(|dir| in_repository(&dir))
                .collect()
        };
        // A git that does not work stops only what needs git.
        let committed = committed_among(&Git::new(layout.clone(), settings), &candidates).unwrap_or_default();
        let Some(folder) = candidates.iter().find(|folder| committed.contains(folder)) else { return Ok(()) };
        let message = format!("git has a base in {folder}, but it is not checked out");
        Err(Error::new(Code::NotCheckedOut, message, how_to_check_out(layout, folder)))
    }
}

/// During a merge, a rebase or a revert, `HEAD` may have what that operation is taking away.
fn committed_among(git: &Git, paths: &[String]) -> Result<Vec<String>> {
    let layout = git.layout();
    if layout.operation_in_progress().is_some() && !layout.may_skip_files() {
        return Ok(Vec::new());
    }
    git.committed_among(paths)
}

fn how_to_check_out(layout: &Layout, path: &str) -> String {
    let restore = format!("`git checkout --ignore-skip-worktree-bits HEAD -- {path}`");
    if layout.sparse_rules_path().exists() {
        format!(
            "At the repository's root, run `git sparse-checkout add {path}`, and take out any pattern that \
             excludes a part of it. If it was deleted, run {restore}."
        )
    } else if layout.root.join(".gitmodules").exists() && layout.root.join(path).is_dir() {
        format!("At the repository's root, run {restore}, or for a submodule `git submodule update --init`.")
    } else {
        format!("At the repository's root, run {restore}. To start afresh instead, commit its removal first.")
    }
}

impl Base {
    pub(super) fn tracked(&self, git: &Git, folder: &str) -> Result<Tracked> {
        let layout = git.layout();
        let occasion = format!("{:?} {:?}", layout.head_commit(), layout.operation_in_progress());
        let files = || Ok(vec![layout.git_dir.join("index"), layout.common_dir.join("reftable/tables.list")]);
        self.remembered("tracked.json", occasion, files, || {
            let mut tracked = Tracked::default();
            for entry in git.index_entries_under(folder)? {
                let name = name_in(folder, &entry.path);
                tracked.is_tracked = true;
                let top = name.split('/').next().unwrap_or(name);
                if matches!(role(name), Some(Role::Log)) && !tracked.logs.iter().any(|log| log == top) {
                    tracked.logs.push(top.to_owned());
                }
                tracked.skipped.extend(entry.is_skipped.then(|| name.to_owned()));
                tracked.assumed.extend(entry.is_assumed_unchanged.then(|| name.to_owned()));
            }
            if tracked.logs.is_empty() && !committed_among(git, &[path_in(folder, LOG)])?.is_empty() {
                tracked.logs.push(LOG.to_owned());
            }
            Ok(tracked)
        })
    }

    /// Refuses if git keeps events off the disk, or records of which the log knows nothing.
    pub(super) fn check_is_checked_out(&self) -> Result<()> {
        let Ok((git, folder)) = self.storage_repository() else { return Ok(()) };
        if !self.exists() || !git.layout().may_skip_files() {
            return Ok(());
        }
        let tracked = match self.tracked(&git, &folder) {
            Err(_) if !git.layout().sparse_rules_path().exists() => return Ok(()),
            tracked => tracked?,
        };
        let mut missing = Vec::new();
        for name in tracked.skipped.iter().filter(|name| !self.has_file(name)) {
            let is_needed = match role(name) {
                Some(Role::Log) => true,
                Some(Role::Record(id)) => !self.store.has_record(id)?,
                None => false,
            };
            missing.extend(is_needed.then_some(name));
        }
        if missing.is_empty() {
            return Ok(());
        }
        let message = format!(
            "only a part of {} is checked out: it lacks {}",
            self.dir().display(),
            offenders(&missing)
        );
        Err(Error::new(Code::NotCheckedOut, message, how_to_check_out(git.layout(), or_root(&folder))))
    }

    /// Refuses if the log that git holds has been deleted from the disk, or something stands in for it.
    pub(super) fn check_log_is_present(&self) -> Result<()> {
        self.check_log_has_a_file()?;
        let Some(first) = self.store.log_faults(1)?.pop().filter(|fault| fault.line == 1) else {
            return Ok(());
        };
        let Some((_, what, remedy)) = STAND_INS.iter().find(|(start, ..)| first.text.starts_with(start))
        else {
            return Ok(());
        };
        Err(Error::new(Code::NotCheckedOut, format!("{} is {what}", first.file), *remedy))
    }

    fn check_log_has_a_file(&self) -> Result<()> {
        let is_whole = match super::LogLayout::of(self.dir()) {
            super::LogLayout::Single => self.has_file(LOG),
            super::LogLayout::Segments => self.has_file(LOG) && self.has_file(SEGMENTS),
        };
        if is_whole || !self.exists() {
            return Ok(());
        }
        let Ok((git, folder)) = self.storage_repository() else { return Ok(()) };
        let logs = self.tracked(&git, &folder).unwrap_or_default().logs;
        let Some(deleted) = logs.iter().find(|log| !self.has_file(log)) else { return Ok(()) };
        let path = path_in(&folder, deleted);
        let message = format!("git has the log {path}, but it has been deleted here, and its events with it");
        Err(Error::new(Code::NotCheckedOut, message, how_to_check_out(git.layout(), &path)))
    }

    pub(super) fn has_file(&self, name: &str) -> bool {
        self.dir().join(name).symlink_metadata().is_ok()
    }
}

/// A file's path in the repository, from its path in the base's `folder`.
pub fn path_in(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The reverse of [`path_in`].
pub fn name_in<'a>(folder: &str, path: &'a str) -> &'a str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

fn or_root(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}
