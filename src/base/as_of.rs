//! A base as it was at a commit.

use std::fs;
use std::path::{Component, Path};

use super::scan::role;
use super::{Base, Location};
use crate::git::Git;
use crate::model::{Code, Error, IoContext, Result};

impl Base {
    /// What a fresh checkout of `revision` would show, for reading only: that commit's log and
    /// records, judged against that commit's code. A base with a repository of its own takes
    /// `revision` from there, and is judged against the working tree.
    pub fn as_of(&self, revision: &str) -> Result<Base> {
        let storage = self.location.storage()?.ok_or_else(|| {
            let message = format!("{} is in no git repository, so it has no past", self.dir().display());
            Error::new(Code::NoRepository, message, "Leave out `--as-of` (`asOf`).")
        })?;
        let git = Git::new(storage, &self.settings.git);
        let commit = git.resolve_commit(revision)?;

        // The files pass through a folder, so that the rules that take them in are the usual ones.
        let folder = tempfile::tempdir().context("create", &std::env::temp_dir())?;
        check_out(&git, &commit, &self.location.path_from(git.root()).unwrap_or_default(), folder.path())?;
        let dir = folder.path().canonicalize().context("enter", folder.path())?;
        let copy = Location { root: dir.clone(), dir, repository: Ok(None), is_named: true };
        let mut past = Base::open_in_memory(copy, self.settings.clone())?;
        past.refresh()?;

        past.location = self.location.clone();
        past.workspace = self.workspace.at((git.root() == self.workspace.root()).then_some(&commit));
        Ok(past)
    }
}

/// Writes the logs and record files that `commit` has in `base` to `into`.
fn check_out(git: &Git, commit: &str, base: &str, into: &Path) -> Result<()> {
    for (path, blob) in git.tree(commit, base)? {
        let name = path.strip_prefix(base).unwrap_or(&path).trim_start_matches('/');
        let is_contained = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_contained || role(name).is_none() {
            continue;
        }
        let bytes = git.blob(&blob, u64::MAX)?.ok_or_else(|| {
            let message = format!("this clone lacks the content of {path} at {commit:.12}");
            Error::new(Code::GitFailed, message, "Fetch that commit in full, then try again.")
        })?;
        let file = into.join(name);
        fs::create_dir_all(file.parent().unwrap_or(into))
            .and_then(|()| fs::write(&file, bytes))
            .context("write", &file)?;
    }
    Ok(())
}
