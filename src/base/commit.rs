//! `commit`: a sync, then a git commit of the base's own paths and nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::left_out::check_git_sees_log;
use super::names::LogLayout;
use super::open::Base;
use super::ownership::owns;
use super::repository::{Repository, page_paths};
use super::sync::{Synced, sync};
use super::writer::{Writer, take_commit_lock};
use crate::git::{Committed, Git};
use crate::model::{Code, Error, IoContext, Result, fault};
use crate::store::Checkpointed;

const MAX_LABEL_CHARS: usize = 500;

/// What a `commit` did.
pub struct CommitOutcome {
    pub synced: Synced,
    /// `None` if git already had everything.
    pub commit: Option<Committed>,
    /// Paths in the commit that are not the base's, which a hook added.
    pub foreign: Vec<String>,
    /// Uncommitted paths in the base's folder that are not the base's.
    pub left_out: Vec<String>,
}

/// Our other commits and writes in this worktree wait until it is done.
pub fn commit(writer: &Writer, label: &str) -> Result<CommitOutcome> {
    let base = &writer.base;
    check_label(label)?;
    let Repository { git, folder, .. } = Repository::of(&base.folder)?;
    git.check_can_commit()?;
    check_git_sees_log(&base.folder)?;
    if !folder.is_empty() && git.is_ignored(&format!("{folder}/.gitattributes"))? {
        return Err(Error::new(
            Code::NoRepository,
            format!(
                "the repository at {} ignores {folder}, so it cannot carry the base",
                git.root().display()
            ),
            "Stop ignoring it, or give the base a repository of its own with `fieldbook init --independent`.",
        ));
    }
    base.store.end_snapshot();
    let is_nested = writer.request.settings.is_inside_git_commit;
    let _turn = (!is_nested).then(|| take_commit_lock(git.layout())).transpose()?;
    let writer = writer.during_commit();
    commit_exported(&writer, &git, &folder, label, sync(&writer)?)
}

/// Runs without the writer lock, because a hook may call us.
fn commit_exported(
    writer: &Writer,
    git: &Git,
    folder: &str,
    label: &str,
    (synced, _checkpoint): (Synced, Checkpointed),
) -> Result<CommitOutcome> {
    let base = &writer.base;
    fault::point("commit:git").context("commit", base.dir())?;
    // Git would commit an ignored file again for as long as `HEAD` has it and it is on disk.
    let mut has_withdrawn_pages = false;
    if LogLayout::of(base.dir()) == LogLayout::Segments {
        for path in page_paths(writer.location(), git.layout()) {
            if git.object(&format!("HEAD:{path}"), 0)?.is_some() {
                let page = git.root().join(path);
                has_withdrawn_pages |= fs::remove_file(&page).or_else(|_| fs::remove_dir_all(&page)).is_ok();
            }
        }
    }
    let outcome = select(base, git, folder).and_then(|(taken, mut left_out)| {
        let commit = git.commit_folder(folder, &taken, &left_out, label.trim())?;
        let mut foreign = Vec::new();
        for path in commit.iter().flat_map(|commit| &commit.paths) {
            if !belongs_in_commit(base, folder, path)? {
                foreign.push(path.clone());
            }
        }
        left_out.retain(|path| !foreign.contains(path));
        Ok(CommitOutcome { synced, commit, foreign, left_out })
    });
    if has_withdrawn_pages {
        sync(writer)?;
    }
    outcome
}

/// The folder's uncommitted paths: those to take, and those to leave.
fn select(base: &Base, git: &Git, folder: &str) -> Result<(Vec<String>, Vec<String>)> {
    let (mut taken, mut left) = (Vec::new(), Vec::new());
    for path in BTreeSet::from_iter(git.uncommitted_under(folder)?) {
        if belongs_in_commit(base, folder, &path)? { taken.push(path) } else { left.push(path) }
    }
    Ok((taken, left))
}

/// The removal of a file that is not ours belongs too, unless the folder was named: anyone may name `docs/`.
fn belongs_in_commit(base: &Base, folder: &str, path: &str) -> Result<bool> {
    let Some(name) = Path::new(path).strip_prefix(folder).ok().and_then(Path::to_str) else {
        return Ok(false);
    };
    let is_all_ours = !base.folder.location().is_named || base.folder.location().is_independent();
    Ok(owns(&base.folder, &base.store, name)?
        || is_all_ours && base.dir().join(name).symlink_metadata().is_err())
}

fn check_label(label: &str) -> Result<()> {
    let fault = match label.trim() {
        "" => "is empty",
        label if label.chars().any(|c| c.is_control() && c != '\t') => "is not one line of text",
        label if label.chars().count() > MAX_LABEL_CHARS => "is longer than 500 characters",
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("the label {fault}"), "Give one line of at most 500 characters."))
}
