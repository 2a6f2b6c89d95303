//! The project's files, on disk and at any commit.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::call_cache::CallCache;
use super::content::{Content, refuse_placeholder};
use super::disk::Disk;
use super::source::Source;
use super::walk::walk;
use crate::git::{BlobHasher, Git, TreeEntry};
use crate::model::Result;
use crate::platform::paths::PortablePath;

/// The code that citations point into. It does no I/O until it is asked, and may live as long as a server.
pub struct Workspace {
    root: PathBuf,
    git: Option<Arc<Git>>,
    base_dir: PathBuf,
    /// The commit whose files stand in for the working tree.
    pinned: Option<String>,
    pub(super) disk: Disk,
    pub(super) cache: RefCell<CallCache>,
    /// The blob id of each file that was cited, with the commit in which it has that id.
    committed: RefCell<HashMap<String, (String, String)>>,
}

impl Workspace {
    pub fn new(root: PathBuf, git: Option<Arc<Git>>, base_dir: PathBuf) -> Self {
        let disk = Disk::new(root.clone(), BlobHasher::new(git.as_deref()));
        let (cache, committed) = Default::default();
        Self { root, git, base_dir, pinned: None, disk, cache, committed }
    }

    /// The project as a checkout of `commit`, a full id, would have it; with none, as it is on disk.
    pub fn at(&self, commit: Option<&str>) -> Self {
        let unpinned = Self::new(self.root.clone(), self.git.clone(), self.base_dir.clone());
        Self { pinned: commit.map(str::to_owned), ..unpinned }
    }

    /// The commit whose code is judged against, or on which the working tree rests.
    pub fn revision(&self) -> Result<Option<String>> {
        match (&self.pinned, self.git()) {
            (None, Some(git)) => git.head(),
            (pinned, _) => Ok(pinned.clone()),
        }
    }

    /// Call before each command, so that it sees the files as they are now.
    pub fn begin_call(&self) {
        self.cache.take();
        self.disk.begin_call();
        self.git.iter().for_each(|git| git.begin_call());
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn git(&self) -> Option<&Git> {
        self.git.as_deref()
    }

    /// The base's folder from the root, if it is inside the workspace.
    pub fn base_path(&self) -> Option<String> {
        self.base_dir.strip_prefix(&self.root).ok()?.to_portable()
    }

    /// The id of the file on disk, with LF line ends so that all clones agree. `None` if there is no such file.
    pub fn blob_id(&self, path: &str) -> Result<Option<String>> {
        self.present_blob(&self.contain(path)?)
    }

    /// As [`Workspace::blob_id`], for a file that is to count as read. An LFS pointer or a locked file is refused.
    pub fn readable_blob_id(&self, path: &str) -> Result<Option<String>> {
        let path = self.contain(path)?;
        match self.present_version(&path)? {
            Some((blob, content)) => refuse_placeholder(&path, &content).map(|()| Some(blob)),
            None => self.require_checked_out(&path).map(|()| None),
        }
    }

    /// What [`Workspace::blob_id`] gives in a checkout of `commit`, which the user has named. That is git's
    /// own id, unless the file was committed with CRLF or through a filter.
    pub fn blob_id_at(&self, commit: &str, path: &str) -> Result<Option<String>> {
        Ok(self.version(commit, path, true)?.map(|(blob, _)| blob))
    }

    /// Whether `path` is a file, on disk or in the commit that stands in for the disk.
    pub fn is_file(&self, path: &str) -> bool {
        self.contain(path).is_ok_and(|path| match &self.pinned {
            Some(commit) => matches!(self.stored_id(commit, &path), Ok(Some(_))),
            None => self.root.join(path).is_file(),
        })
    }

    /// As [`Workspace::is_file`]. `path` has been checked, or is empty for the root.
    pub fn is_folder(&self, path: &str) -> bool {
        match &self.pinned {
            Some(commit) => (self.stored(commit, path).ok().flatten())
                .is_some_and(|found| matches!(found.entry, TreeEntry::Folder | TreeEntry::Submodule { .. })),
            None => self.root.join(path).is_dir(),
        }
    }

    /// The file on disk. `None` if it is missing, binary or too large.
    pub fn read(&self, path: &str) -> Result<Option<Arc<Source>>> {
        Ok(self.present_content(&self.contain(path)?)?.and_then(Content::into_text))
    }

    /// As [`Workspace::read`], at a commit. One that this clone lacks has no files.
    pub fn source_at(&self, commit: &str, path: &str) -> Result<Option<Arc<Source>>> {
        Ok(self.version_at(commit, path)?.and_then(|(_, content)| content.into_text()))
    }

    /// The tracked files and the untracked ones that are not ignored, sorted, without any base's own.
    /// A tracked file may have been deleted.
    pub fn files(&self) -> Result<Arc<[String]>> {
        if let Some(files) = &self.cache.borrow().files {
            return Ok(files.clone());
        }
        let listed = match (self.git(), &self.pinned) {
            (Some(git), Some(commit)) => git.tree(commit, "")?.into_keys().collect(),
            (Some(git), None) => git.files()?,
            (None, _) => walk(&self.root),
        };
        let files: Arc<[String]> = listed.into_iter().filter(|path| !self.is_private(path)).collect();
        self.cache.borrow_mut().files = Some(files.clone());
        Ok(files)
    }

    pub(super) fn shared_git(&self) -> Option<Arc<Git>> {
        self.git.clone()
    }

    pub(super) fn pinned(&self) -> Option<&str> {
        self.pinned.as_deref()
    }

    pub(super) fn is_pinned_to(&self, commit: &str) -> bool {
        self.pinned() == Some(commit)
    }

    pub(super) fn is_pinned(&self) -> bool {
        self.pinned.is_some()
    }

    /// `path` has passed [`Workspace::contain`], as it has for the next two.
    pub(super) fn present_blob(&self, path: &str) -> Result<Option<String>> {
        self.pinned.as_ref().map_or_else(|| self.disk.blob_id(path), |commit| self.blob_id_at(commit, path))
    }

    pub(super) fn present_content(&self, path: &str) -> Result<Option<Content>> {
        Ok(self.present_version(path)?.map(|(_, content)| content))
    }

    pub(super) fn present_version(&self, path: &str) -> Result<Option<(String, Content)>> {
        self.pinned.as_ref().map_or_else(|| self.disk.version(path), |commit| self.version_at(commit, path))
    }

    /// Whether `commit`, a full id, stores the file as this very blob. That never changes, so git is asked once.
    pub(super) fn is_stored_as(&self, commit: &str, path: &str, blob: &str) -> bool {
        if let Some((_, known)) = self.committed.borrow().get(path).filter(|(at, _)| at == commit) {
            return known == blob;
        }
        let Ok(Some(known)) = self.stored_id(commit, path) else { return false };
        let is_same = known == blob;
        self.committed.borrow_mut().insert(path.to_owned(), (commit.to_owned(), known));
        is_same
    }

    pub(super) fn is_in_head(&self, path: &str) -> Result<bool> {
        Ok(self.revision()?.is_some_and(|head| matches!(self.stored_id(&head, path), Ok(Some(_)))))
    }

    /// False only if git says that it lacks the commit. Its failure is left for the next question to report.
    pub(super) fn has_commit(&self, commit: &str) -> bool {
        let ask = || self.git().is_some_and(|git| !matches!(git.find_commit(commit), Ok(None)));
        *self.cache.borrow_mut().commits.entry(commit.to_owned()).or_insert_with(ask)
    }
}
