//! `commit`: a sync, then a git commit of the base's own paths and nothing else.

use std::fs;
use std::path::Path;

use super::create::LOG_LAYOUT;
use super::export::{INDEX, page_names};
use super::scan::{self, LOG, Role};
use super::{Base, Location, LogLayout, Synced, disk};
use crate::git::{Commit, Committed, Git, Layout};
use crate::model::{Code, Error, IoContext, Kind, Result, fault, offenders};
use crate::store::Checkpointed;
use crate::text::gitattributes;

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
        let committed =
            self.others_work(git, folder).and_then(|others| git.commit_folder(folder, &others, label.trim()));
        if has_withdrawn_pages {
            self.sync()?;
        }
        committed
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

    /// The uncommitted files in a named base's folder that are not the base's: anyone may name `docs/`.
    fn others_work(&self, git: &Git, folder: &str) -> Result<Vec<String>> {
        if !self.location.is_named || self.location.is_independent() {
            return Ok(Vec::new());
        }
        let mut others = Vec::new();
        for path in git.uncommitted_under(folder)? {
            let name = path.strip_prefix(folder).unwrap_or(&path).trim_start_matches('/');
            let is_ours = match scan::role(name) {
                Some(Role::Log) => true,
                Some(Role::Record(id)) => self.store.entity(Kind::Record, id)?.is_some(),
                None if name.starts_with("findings/") || name.starts_with("survey/") => name.ends_with(".md"),
                None => [".gitattributes", ".gitignore", LOG_LAYOUT, INDEX].contains(&name),
            };
            others.extend((!is_ours).then_some(path));
        }
        if !others.is_empty() {
            self.note(format!("Not part of the base, and left uncommitted: {}.", offenders(&others)));
        }
        Ok(others)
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
