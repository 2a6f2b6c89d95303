//! `commit`: a sync, then a git commit of the base's own paths and nothing else.

use std::fs;

use super::export::page_names;
use super::{Base, Location, LogLayout, Synced};
use crate::git::{Commit, Committed, Git, Layout};
use crate::model::{Code, Error, IoContext, Result, fault};
use crate::store::Checkpointed;

const MAX_LABEL_CHARS: usize = 500;

impl Base {
    /// `None` for the commit if git already had everything.
    pub fn commit(&self, label: &str) -> Result<(Synced, Option<Committed>)> {
        check_label(label)?;
        let (git, folder) = self.storage_repository()?;
        git.check_can_commit()?;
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
        let (synced, proof) = self.sync()?;
        Ok((synced, self.commit_exported(&git, &folder, label, &proof)?))
    }

    /// Runs without the writer lock, because a hook may call us.
    fn commit_exported(
        &self,
        git: &Git,
        folder: &str,
        label: &str,
        _proof: &Checkpointed,
    ) -> Result<Option<Committed>> {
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
        let committed = git.commit_folder(folder, label.trim());
        if has_withdrawn_pages {
            self.sync()?;
        }
        committed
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
