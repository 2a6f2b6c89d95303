//! A file as a checkout of some commit would have it: through submodules, LFS and other filters.
//!
//! A file that the commit lacks is `None`. One that it has and this clone cannot read is an error,
//! so that nobody takes it for deleted.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use super::content::{Content, refuse_placeholder};
use super::filters::lfs_object;
use super::text::with_lf;
use super::workspace::Workspace;
use crate::git::{BlobHasher, Git, TreeEntry};
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::{Code, Error, IoContext, Result};

/// What a commit has at a path, in the repository that holds it: the project's own or a submodule.
pub struct Stored {
    pub git: Arc<Git>,
    pub commit: String,
    /// From the root of that repository.
    pub path: String,
    pub entry: TreeEntry,
}

impl Workspace {
    /// `None` outside git, and for a commit that this clone lacks.
    pub(super) fn stored(&self, commit: &str, path: &str) -> Result<Option<Stored>> {
        let Some(mut git) = self.shared_git().filter(|_| self.has_commit(commit)) else { return Ok(None) };
        let (mut at, mut rest) = (commit.to_owned(), path);
        loop {
            let entry = match git.entry(&at, rest)? {
                TreeEntry::Unknown if self.is_pinned_to(commit) => git.fetching().entry(&at, rest)?,
                entry => entry,
            };
            match entry {
                TreeEntry::Submodule { folder, commit } if folder.len() < rest.len() => {
                    let name = &path[..path.len() - rest.len() + folder.len()];
                    git = git.submodule(&folder).ok_or_else(|| submodule_not_checked_out(path, name))?;
                    if git.find_commit(&commit)?.is_none() {
                        let fact =
                            format!("{path} is in the submodule {name}, which lacks the commit {commit:.12}");
                        return Err(Error::new(
                            Code::Unreadable,
                            fact,
                            format!("Run `git fetch` in {name}."),
                        ));
                    }
                    (at, rest) = (commit, &rest[folder.len() + 1..]);
                }
                TreeEntry::Unknown => return Err(not_fetched(path, commit)),
                entry => return Ok(Some(Stored { git, commit: at, path: rest.to_owned(), entry })),
            }
        }
    }

    /// The id of the blob that the commit stores, which needs none of its content.
    pub(super) fn stored_id(&self, commit: &str, path: &str) -> Result<Option<String>> {
        Ok(match self.stored(commit, path)? {
            Some(Stored { entry: TreeEntry::File(id), .. }) => Some(id),
            _ => None,
        })
    }

    /// Only a commit that the caller named is worth a download: the pinned one, or one that is cited now.
    pub(super) fn version_at(&self, commit: &str, path: &str) -> Result<Option<(String, Content)>> {
        self.version(commit, path, self.is_pinned_to(commit))
    }

    /// The id and content of the file. A partial clone gets what it lacks only if it `may_fetch`.
    pub(super) fn version(
        &self,
        commit: &str,
        path: &str,
        may_fetch: bool,
    ) -> Result<Option<(String, Content)>> {
        let name = format!("{commit}:{path}");
        if let Some(known) = self.cache.borrow().versions.get(&name) {
            return Ok(known.clone());
        }
        let version = match self.stored(commit, path)? {
            Some(stored) => self.check_out(&stored, path, may_fetch)?,
            None => None,
        };
        self.cache.borrow_mut().versions.insert(name, version.clone());
        Ok(version)
    }

    /// As [`Workspace::version`], without keeping the content.
    pub(super) fn check_out(
        &self,
        stored: &Stored,
        path: &str,
        may_fetch: bool,
    ) -> Result<Option<(String, Content)>> {
        let Stored { git, commit, entry: TreeEntry::File(id), .. } = stored else { return Ok(None) };
        let reader = if may_fetch { git.fetching() } else { git };
        let blob = reader.object(id, MAX_SOURCE_BYTES)?.ok_or_else(|| not_fetched(path, commit))?;
        let hasher = self.disk.hasher();
        let bytes = match blob.bytes {
            Some(bytes) if let Some(object) = lfs_object(git, &bytes) => {
                return read_lfs(hasher, path, object).context("read", path.as_ref()).map(Some);
            }
            _ if git.conversion(Some(commit), &stored.path)?.is_needed => {
                git.converted(commit, &stored.path, id).map_err(|error| {
                    let fact = format!("{path} cannot be read through its git filter: {}", error.message());
                    Error::new(Code::Unreadable, fact, "Set the filter up in this clone.")
                })?
            }
            Some(bytes) => bytes,
            None => return Ok(Some((blob.id, Content::TOO_LARGE))),
        };
        let version = version_of(hasher, path, bytes);
        refuse_placeholder(path, &version.1).map(|()| Some(version))
    }
}

fn version_of(hasher: &BlobHasher, path: &str, bytes: Vec<u8>) -> (String, Content) {
    if bytes.len() as u64 > MAX_SOURCE_BYTES {
        return (hasher.id(&bytes), Content::TOO_LARGE);
    }
    let bytes = with_lf(bytes);
    (hasher.id(&bytes), Content::new(path, bytes))
}

fn read_lfs(hasher: &BlobHasher, path: &str, mut object: File) -> std::io::Result<(String, Content)> {
    let size = object.metadata()?.len();
    if size > MAX_SOURCE_BYTES {
        return Ok((hasher.id_of_stream(size, object)?, Content::TOO_LARGE));
    }
    let mut bytes = Vec::new();
    object.read_to_end(&mut bytes)?;
    Ok(version_of(hasher, path, bytes))
}

pub fn submodule_not_checked_out(path: &str, folder: &str) -> Error {
    let fact = format!("{path} is in the submodule {folder}, which is not checked out");
    Error::new(Code::Unreadable, fact, "Run `git submodule update --init --recursive`.")
}

fn not_fetched(path: &str, commit: &str) -> Error {
    let fact = format!("this partial clone has not fetched {path} as it is at {commit:.12}");
    Error::new(Code::Unreadable, fact, "Check that commit out once, or use a full clone.")
}
