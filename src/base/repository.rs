//! The git repository that holds a base, and what it tracks of it.

use serde::{Deserialize, Serialize};

use super::file_cache::cached;
use super::folder::Folder;
use super::location::Location;
use super::names::{LOG, Role, page_names, role};
use crate::git::{Git, Layout};
use crate::model::{Code, Error, Result};
use crate::platform::paths::PortablePath;

pub struct Repository<'a> {
    pub git: Git,
    /// The base's path in the repository; empty if it is the root.
    pub folder: String,
    pub location: &'a Location,
}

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

impl<'a> Repository<'a> {
    /// Refuses if the base is in no repository.
    pub fn of(base: &'a Folder) -> Result<Self> {
        let location = base.location();
        let found = location.storage()?.and_then(|layout| Some((location.path_from(&layout.root)?, layout)));
        let (folder, layout) = found.ok_or_else(|| {
            Error::new(
                Code::NoRepository,
                format!("{} is in no git repository", location.dir.display()),
                "Run `git init` in the project, or `fieldbook init --independent`. Every write is already \
                 safe in the log, and `fieldbook sync` exports without git.",
            )
        })?;
        Ok(Self { git: Git::new(layout, base.git_settings()), folder, location })
    }

    /// The path in the repository of the base's file `name`.
    pub fn path(&self, name: &str) -> String {
        path_in(&self.folder, name)
    }

    pub fn tracked(&self) -> Result<Tracked> {
        let Self { git, folder, location } = self;
        let layout = git.layout();
        let key = format!("{:?} {:?}", layout.head_commit(), layout.operation_in_progress());
        let files = || Ok(vec![layout.git_dir.join("index"), layout.common_dir.join("reftable/tables.list")]);
        cached(location, "tracked.json", key, files, || {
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
}

/// During a merge, a rebase or a revert, `HEAD` may have what that operation is taking away.
pub fn committed_among(git: &Git, paths: &[String]) -> Result<Vec<String>> {
    let layout = git.layout();
    if layout.operation_in_progress().is_some() && !layout.may_skip_files() {
        return Ok(Vec::new());
    }
    git.committed_among(paths)
}

/// A file's path in the repository, from its path in the base's `folder`.
pub fn path_in(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The reverse of [`path_in`].
pub fn name_in<'a>(folder: &str, path: &'a str) -> &'a str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

/// The paths, in `repository`, of what the segments layout keeps out of git.
pub fn page_paths(location: &Location, repository: &Layout) -> Vec<String> {
    let in_repository = |name: &String| {
        Some(location.dir.join(name).strip_prefix(&repository.root).ok()?.to_portable_lossy())
    };
    page_names().iter().filter_map(in_repository).collect()
}
