//! `commit`: a sync, then a git commit of the base's own paths and nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::export::page_names;
use super::scan::LOG;
use super::{Base, Location, LogLayout, Synced, disk};
use crate::format::gitattributes;
use crate::git::{Commit, Committed, Git, Layout};
use crate::model::{Code, Error, IoContext, Result, fault};
use crate::store::{Checkpointed, Lock};

const MAX_LABEL_CHARS: usize = 500;

/// Stands in for git's folder as the commit lock, where a folder cannot be locked.
const COMMIT_LOCK: &str = "fieldbook-commit.lock";

/// What a `commit` did.
pub struct Published {
    pub synced: Synced,
    /// `None` if git already had everything.
    pub commit: Option<Committed>,
    /// Paths in the commit that are not the base's, which a hook added.
    pub foreign: Vec<String>,
    /// Uncommitted paths in the base's folder that are not the base's.
    pub left_out: Vec<String>,
}

impl Base {
    /// Our other commits and writes in this worktree wait until it is done.
    pub fn commit(&self, label: &str) -> Result<Published> {
        check_label(label)?;
        let (git, folder) = self.storage_repository()?;
        git.check_can_commit()?;
        self.check_git_sees_log()?;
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
        self.store.end_snapshot();
        let is_nested = self.settings.is_inside_git_commit;
        let _turn = (!is_nested).then(|| take_commit_lock(git.layout())).transpose()?;
        self.is_committing.set(true);
        let published = self.sync().and_then(|exported| self.commit_exported(&git, &folder, label, exported));
        self.is_committing.set(false);
        published
    }

    /// Takes the writer lock at a moment when no commit of ours is under way. A write during one could be
    /// committed in part, and would fail on git's lock for as long as the hooks run. The writer lock is not
    /// held while waiting, because those hooks may need it.
    pub(super) fn lock_between_commits(&self) -> Result<Option<Lock>> {
        let is_part_of_commit = self.settings.is_inside_git_commit || self.is_committing.get();
        let storage = self.location.storage().ok().flatten().filter(|_| !is_part_of_commit);
        let lock = self.lock()?;
        match storage {
            Some(layout) if Lock::is_held(&layout.git_dir, &layout.git_dir.join(COMMIT_LOCK)) => {
                drop(lock);
                let _turn = take_commit_lock(&layout)?;
                self.lock()
            }
            _ => Ok(lock),
        }
    }

    /// Runs without the writer lock, because a hook may call us.
    fn commit_exported(
        &self,
        git: &Git,
        folder: &str,
        label: &str,
        (synced, _proof): (Synced, Checkpointed),
    ) -> Result<Published> {
        fault::point("commit:git").context("commit", self.dir())?;
        // Git would commit an ignored file again for as long as `HEAD` has it and it is on disk.
        let mut has_withdrawn_pages = false;
        if LogLayout::of(self.dir()) == LogLayout::Segments {
            for path in page_paths(&self.location, git.layout()) {
                if git.object(&format!("HEAD:{path}"), 0)?.is_some() {
                    let page = git.root().join(path);
                    has_withdrawn_pages |=
                        fs::remove_file(&page).or_else(|_| fs::remove_dir_all(&page)).is_ok();
                }
            }
        }
        let published = self.select(git, folder).and_then(|(taken, mut left_out)| {
            let commit = git.commit_folder(folder, &taken, &left_out, label.trim())?;
            let mut foreign = Vec::new();
            for path in commit.iter().flat_map(|commit| &commit.paths) {
                if !self.belongs_in_commit(folder, path)? {
                    foreign.push(path.clone());
                }
            }
            left_out.retain(|path| !foreign.contains(path));
            Ok(Published { synced, commit, foreign, left_out })
        });
        if has_withdrawn_pages {
            self.sync()?;
        }
        published
    }

    /// The folder's uncommitted paths: those to take, and those to leave.
    fn select(&self, git: &Git, folder: &str) -> Result<(Vec<String>, Vec<String>)> {
        let (mut taken, mut left) = (Vec::new(), Vec::new());
        for path in BTreeSet::from_iter(git.uncommitted_under(folder)?) {
            if self.belongs_in_commit(folder, &path)? { taken.push(path) } else { left.push(path) }
        }
        Ok((taken, left))
    }

    /// The removal of a stray belongs too, unless the folder was named: anyone may name `docs/`.
    fn belongs_in_commit(&self, folder: &str, path: &str) -> Result<bool> {
        let Some(name) = Path::new(path).strip_prefix(folder).ok().and_then(Path::to_str) else {
            return Ok(false);
        };
        let is_all_ours = !self.location.is_named || self.location.is_independent();
        Ok(self.owns(name)? || is_all_ours && self.dir().join(name).symlink_metadata().is_err())
    }

    /// Whether git carries the base's folder, yet ignores its log.
    pub(super) fn is_log_ignored(&self) -> Result<bool> {
        let Ok((git, folder)) = self.storage_repository() else { return Ok(false) };
        let paths = [".gitattributes", LOG, "log/event.jsonl"].map(|name| Path::new(&folder).join(name));
        let paths = paths.each_ref().map(|path| path.to_str().unwrap_or_default());
        Ok(git.ignored_among(&paths)?.first().is_some_and(|first| first != paths[0]))
    }

    /// Takes the log out from under an ignore rule of the project's, and says whether it had to.
    pub(super) fn ensure_log_is_carried(&self) -> bool {
        let path = self.dir().join(".gitignore");
        let except = || disk::complete(&path, gitattributes::missing_log_exceptions).context("write", &path);
        self.is_log_ignored()
            .and_then(|is_ignored| if is_ignored { except() } else { Ok(false) })
            .unwrap_or_else(|error| {
                self.note(format!("Git may be ignoring the log, and that cannot be put right: {error}."));
                false
            })
    }

    /// The newest commits that changed the base.
    pub fn storage_history(&self, limit: usize) -> Result<Vec<Commit>> {
        let (git, folder) = self.storage_repository()?;
        git.history(&folder, limit)
    }

    /// The repository that carries the base, and the base's path in it.
    pub fn storage_repository(&self) -> Result<(Git, String)> {
        let storage = self.location.storage()?;
        let found = storage.and_then(|layout| Some((self.location.path_from(&layout.root)?, layout)));
        let (folder, layout) = found.ok_or_else(|| {
            Error::new(
                Code::NoRepository,
                format!("{} is in no git repository", self.dir().display()),
                "Run `git init` in the project, or `fieldbook init --independent`. Every write is already \
                 safe in the log, and `fieldbook sync` exports without git.",
            )
        })?;
        Ok((Git::new(layout, &self.settings.git), folder))
    }
}

/// One lock for each worktree, since all its bases share one index.
fn take_commit_lock(layout: &Layout) -> Result<Lock> {
    Lock::take(&layout.git_dir, &layout.git_dir.join(COMMIT_LOCK)).map_err(|error| match error.code() {
        Code::Busy => error
            .with_hint("A `fieldbook commit` is waiting for git's hooks. Try again when it has finished."),
        _ => error,
    })
}

/// The paths, in `repository`, of what the segments layout keeps out of git.
pub fn page_paths(location: &Location, repository: &Layout) -> Vec<String> {
    let in_repository = |name: &String| {
        Some(location.dir.join(name).strip_prefix(&repository.root).ok()?.to_string_lossy().into_owned())
    };
    page_names().iter().filter_map(in_repository).collect()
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
