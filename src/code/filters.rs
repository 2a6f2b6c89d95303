//! Files that pass through a git filter. Git cannot say which filters encrypt, so all but LFS are taken to.

use std::fs::File;
use std::sync::Arc;

use super::content::lfs_id;
use super::workspace::Workspace;
use crate::git::Git;
use crate::model::{Code, Error, Result};

const LFS: &str = "lfs";

/// The content for which `bytes` are an LFS pointer, if this clone has downloaded it.
pub fn lfs_object(git: &Git, bytes: &[u8]) -> Option<File> {
    let id = lfs_id(bytes)?;
    let storage = git.layout().config("lfs", "storage").unwrap_or_else(|| LFS.to_owned());
    let objects = git.layout().common_dir.join(storage).join("objects");
    File::open(objects.join(&id[..2]).join(&id[2..4]).join(id)).ok()
}

impl Workspace {
    /// Whether a filter may keep this file's text out of the repository, in the working tree or at
    /// `commit`. Nothing that is logged, exported or published may then hold any of that text.
    pub fn is_concealed(&self, path: &str, commit: Option<&str>) -> Result<bool> {
        Ok(self.filter(path, None)?.is_some() || commit.is_some() && self.filter(path, commit)?.is_some())
    }

    /// Refuses a file whose filter is not set up here. It is as the repository stores it, which may be
    /// encrypted, so a difference from what was once read says nothing.
    pub(super) fn require_filter(&self, path: &str) -> Result<()> {
        match self.filter(path, self.pinned())? {
            Some((git, name)) if !git.has_filter(&name)? => Err(Error::new(
                Code::Unreadable,
                format!(
                    "{path} is stored through the git filter `{name}`, which is not set up in this clone"
                ),
                "Set the filter up, and check the file out again.",
            )),
            _ => Ok(()),
        }
    }

    /// The file's filter unless that is LFS, with the repository that has the file.
    fn filter(&self, path: &str, commit: Option<&str>) -> Result<Option<(Arc<Git>, String)>> {
        let Some(git) = self.shared_git() else { return Ok(None) };
        let (conversion, git) = match commit.map(|commit| self.stored(commit, path)).transpose()?.flatten() {
            Some(stored) => (stored.git.conversion(Some(&stored.commit), &stored.path)?, stored.git),
            None => {
                let (git, path) = git.innermost(path);
                (git.conversion(None, path)?, git)
            }
        };
        Ok(conversion.filter.filter(|name| name != LFS).map(|name| (git, name)))
    }
}
