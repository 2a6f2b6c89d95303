//! A cloned repository is not trusted: it may have planted a database, or a link out of the base.

use std::cell::Cell;

use super::disk::refuse_link;
use super::file_cache::cached;
use super::location::Location;
use super::names::{LOCAL, LOG, SEGMENTS};
use crate::git::{self, Git, Layout};
use crate::model::{Code, Error, Result, offenders};
use crate::platform::paths::PortablePath;
use crate::platform::stamp::signature_of;

/// Remembers the state of git's index in which `.local/` was last found untracked.
#[derive(Default)]
pub struct TrustCheck {
    passed: Cell<Option<i64>>,
    /// Whether it remembers that on disk too, since reading the index takes longer as the base grows.
    is_cached: bool,
}

impl TrustCheck {
    pub fn new(is_cached: bool) -> Self {
        Self { passed: Cell::default(), is_cached }
    }

    pub fn check(&self, location: &Location, settings: &git::Settings) -> Result<()> {
        [LOG, SEGMENTS, LOCAL].iter().try_for_each(|name| refuse_link(&location.dir.join(name)))?;
        let own = Layout::at(&location.dir).ok().flatten();
        let outer = match location.layout() {
            Some(layout) if location.dir.starts_with(&layout.root) => Some(layout.clone()),
            _ => location.dir.parent().and_then(|parent| Layout::discover(parent).ok()?),
        };
        let repositories = || own.iter().chain(&outer);
        let indexes = repositories().fold(0, |all, layout| all ^ signature_of(&layout.git_dir.join("index")));
        if self.passed.get() == Some(indexes) {
            return Ok(());
        }
        let read_indexes = || {
            let mut suspect = repositories().filter(|layout| layout.index_may_name_dot_local());
            suspect.try_for_each(|layout| refuse_tracked(location, &Git::new(layout.clone(), settings)))
        };
        if self.is_cached {
            // A clone cannot bring this answer along, since it cannot know the inode and ctime of the index.
            cached(location, "trusted.json", indexes.to_string(), || Ok(Vec::new()), read_indexes)?;
        } else {
            read_indexes()?;
        }
        for name in ["memory.db", "memory.db-wal", "memory.db-shm", "memory.db-journal", ".gitignore"] {
            refuse_link(&location.local().join(name))?;
        }
        self.passed.set(Some(indexes));
        Ok(())
    }
}

fn refuse_tracked(location: &Location, git: &Git) -> Result<()> {
    let local = location.local();
    let Ok(path) = local.strip_prefix(git.root()) else { return Ok(()) };
    let path = path.to_portable_lossy();
    match git.tracked_under(&path)?.as_slice() {
        [] => Ok(()),
        tracked => Err(Error::new(
            Code::Untrusted,
            format!(
                "git tracks {}, and a database that came with a clone is never opened",
                offenders(tracked)
            ),
            format!("Run `git rm -r {path}` and commit. The database is rebuilt from the log."),
        )),
    }
}
