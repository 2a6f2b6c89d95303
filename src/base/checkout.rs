//! Whether all that git holds of a base is on disk. If not, a read would answer wrongly, and a write
//! would start a new log that the next commit puts in the place of the old one.

use std::path::Path;

use super::folder::Folder;
use super::location::{DEFAULT_FOLDER, Location, Place, STRAUSS_FOLDER};
use super::names::{LOG, LogLayout, Role, SEGMENTS, role};
use super::repository::{Repository, committed_among, path_in};
use crate::git::{self, Git, Layout};
use crate::model::{Code, Error, Result, offenders};
use crate::platform::paths::PortablePath;
use crate::store::Store;

/// What is checked out where a git filter has not run: how it starts, what it is, and the remedy.
const PLACEHOLDERS: [(&str, &str, &str); 2] = [
    ("version https://git-lfs", "only a Git LFS pointer", "Run `git lfs pull`."),
    ("\0GITCRYPT", "still encrypted by git-crypt", "Run `git-crypt unlock`."),
];

/// Refuses if `HEAD` has a base that is not on disk, and that would be used in the place of `found`.
pub fn check_none_is_left_out(place: &Place, found: &Location, settings: &git::Settings) -> Result<()> {
    let Some(layout) = found.layout() else { return Ok(()) };
    let exists = found.exists();
    if exists && (found.is_named || !layout.sparse_rules_path().exists()) {
        return Ok(());
    }
    let in_repository = |dir: &Path| dir.strip_prefix(&layout.root).ok()?.to_portable();
    let candidates: Vec<String> = if found.is_named {
        in_repository(&found.dir).into_iter().collect()
    } else {
        (place.dir.ancestors())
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

/// Refuses if git keeps events off the disk, or records of which the log knows nothing.
pub fn check_is_checked_out(base: &Folder, store: &Store) -> Result<()> {
    let Ok(repository) = Repository::of(base) else { return Ok(()) };
    let Repository { git, folder, .. } = &repository;
    if !git.layout().may_skip_files() {
        return Ok(());
    }
    let tracked = match repository.tracked() {
        Err(_) if !git.layout().sparse_rules_path().exists() => return Ok(()),
        tracked => tracked?,
    };
    let mut missing = Vec::new();
    for name in tracked.skipped.iter().filter(|name| !base.has_file(name)) {
        let is_needed = match role(name) {
            Some(Role::Log) => true,
            Some(Role::Record(id)) => !store.has_record(id)?,
            None => false,
        };
        missing.extend(is_needed.then_some(name));
    }
    if missing.is_empty() {
        return Ok(());
    }
    let message =
        format!("only a part of {} is checked out: it lacks {}", base.dir().display(), offenders(&missing));
    Err(Error::new(Code::NotCheckedOut, message, how_to_check_out(git.layout(), or_root(folder))))
}

/// Refuses if the log that git holds has been deleted from the disk, or something stands in for it.
pub fn check_log_is_present(base: &Folder, store: &Store) -> Result<()> {
    check_log_has_a_file(base)?;
    let Some(first) = store.log_faults(1)?.pop().filter(|fault| fault.line == 1) else {
        return Ok(());
    };
    let Some((_, what, remedy)) = PLACEHOLDERS.iter().find(|(start, ..)| first.text.starts_with(start))
    else {
        return Ok(());
    };
    Err(Error::new(Code::NotCheckedOut, format!("{} is {what}", first.file), *remedy))
}

fn check_log_has_a_file(base: &Folder) -> Result<()> {
    let is_whole = match LogLayout::of(base.dir()) {
        LogLayout::Single => base.has_file(LOG),
        LogLayout::Segments => base.has_file(LOG) && base.has_file(SEGMENTS),
    };
    if is_whole {
        return Ok(());
    }
    let Ok(repository) = Repository::of(base) else { return Ok(()) };
    let Repository { git, folder, .. } = &repository;
    let logs = repository.tracked().unwrap_or_default().logs;
    let Some(deleted) = logs.iter().find(|log| !base.has_file(log)) else { return Ok(()) };
    let path = path_in(folder, deleted);
    let message = format!("git has the log {path}, but it has been deleted here, and its events with it");
    Err(Error::new(Code::NotCheckedOut, message, how_to_check_out(git.layout(), &path)))
}

fn or_root(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}
