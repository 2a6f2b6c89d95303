//! Tells a file that was deleted from one that is only not checked out.

use super::content::refuse_placeholder;
use super::versions::submodule_not_checked_out;
use super::workspace::Workspace;
use crate::git::TreeEntry;
use crate::model::{Code, Error, Result};

impl Workspace {
    /// Whether a sparse checkout or a submodule that is not checked out keeps this file, or files of this
    /// folder, off the disk. They are not deleted. At a commit: whether the clone cannot say what is there.
    pub fn is_left_out(&self, path: &str) -> Result<bool> {
        match self.require_checked_out(path) {
            Err(error) if error.code() == Code::Unreadable => Ok(true),
            other => other.map(|()| false),
        }
    }

    /// Refuses, with the cause, a path that [`Workspace::is_left_out`].
    pub(super) fn require_checked_out(&self, path: &str) -> Result<()> {
        if let Some(commit) = self.pinned() {
            return self.stored(commit, path).map(drop);
        }
        let Some(git) = self.shared_git() else { return Ok(()) };
        let (git, inner) = git.innermost(path);
        if git.leaves_out(inner)? {
            let hint = "Add its folder with `git sparse-checkout add`, or give a `ref_sha`.";
            return Err(Error::new(Code::Unreadable, format!("{path} is outside the sparse checkout"), hint));
        }
        match git.head()?.map(|head| git.entry(&head, inner)).transpose()? {
            Some(TreeEntry::Submodule { folder, .. }) if git.submodule(&folder).is_none() => {
                Err(submodule_not_checked_out(path, &path[..path.len() - inner.len() + folder.len()]))
            }
            _ => Ok(()),
        }
    }

    /// The id to compare with `known`, which the file once had; `None` if the file was deleted. What a
    /// sparse checkout leaves out is as HEAD has it. An error says why this clone cannot tell.
    pub fn comparable_blob(&self, path: &str, known: Option<&str>) -> Result<Option<String>> {
        let path = &self.contain(path)?;
        let blob = match self.present_blob(path)? {
            None if self.is_left_out(path)? => {
                let Some(head) = self.revision()? else { return Ok(None) };
                match self.stored_id(&head, path)? {
                    stored if known.is_none() || stored.as_deref() == known => stored,
                    _ => self.version_at(&head, path)?.map(|(blob, _)| blob),
                }
            }
            blob => blob,
        };
        if known.is_some() && blob.is_some() && blob.as_deref() != known {
            self.present_content(path)?.map_or(Ok(()), |content| refuse_placeholder(path, &content))?;
            self.require_filter(path)?;
        }
        Ok(blob)
    }
}
