//! The files that documents are held against: those of a commit, or of the working tree.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use super::path_index::{PathIndex, with_folders};
use crate::git::{BLOBS_PER_REQUEST, BlobReaders, FileChange, FileVersion, Git, Object, TreeEntry};
use crate::model::Result;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::platform::parallel;

pub struct Tree<'a> {
    pub git: &'a Git,
    /// For the working tree, the commit that is checked out.
    pub commit: String,
    /// What the working tree has changed since. `None` for a commit.
    pub uncommitted: Option<Vec<FileChange>>,
    /// Each file with its blob, or with none if it is to be read from the disk.
    files: BTreeMap<String, Option<String>>,
    /// Every plain file and folder.
    pub paths: PathIndex,
    readers: BlobReaders<'a>,
}

impl<'a> Tree<'a> {
    pub fn of_commit(git: &'a Git, commit: &str) -> Result<Self> {
        Self::new(git, commit, None)
    }

    /// Untracked files count, and so do those that a sparse checkout leaves out.
    pub fn of_working_tree(git: &'a Git, head: &str) -> Result<Self> {
        let mut changes = git.uncommitted_changes(head)?;
        let added = |path| FileChange { before: None, after: Some(FileVersion { path, blob: None }) };
        changes.extend(git.untracked_files()?.into_iter().map(added));
        Self::new(git, head, Some(changes))
    }

    fn new(git: &'a Git, commit: &str, uncommitted: Option<Vec<FileChange>>) -> Result<Self> {
        let mut files: BTreeMap<_, _> =
            git.tree(commit, "")?.into_iter().map(|(path, blob)| (path, Some(blob))).collect();
        let changes = || uncommitted.iter().flatten();
        for before in changes().filter_map(|change| change.before.as_ref()) {
            files.remove(&before.path);
        }
        let is_file =
            |path: &str| git.root().join(path).symlink_metadata().is_ok_and(|about| about.is_file());
        let present =
            changes().filter_map(|change| change.after.as_ref()).filter(|after| is_file(&after.path));
        files.extend(present.map(|after| (after.path.clone(), None)));
        let paths = PathIndex::new(files.keys().map(String::as_str));
        Ok(Self { git, commit: commit.to_owned(), uncommitted, files, paths, readers: BlobReaders::new(git) })
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = FileVersion> {
        self.files.iter().map(|(path, blob)| FileVersion { path: path.clone(), blob: blob.clone() })
    }

    pub fn file(&self, path: &str) -> Option<FileVersion> {
        self.files.get(path).map(|blob| FileVersion { path: path.to_owned(), blob: blob.clone() })
    }

    /// Reads files of any commit on several cores, and gives what `work` makes of each, in order. Files that
    /// stand together share one `S`.
    pub fn read_all<S: Default, U: Send>(
        &self,
        files: &[&FileVersion],
        progress: impl Fn(u64, u64),
        work: impl Fn(&mut S, &FileVersion, Content) -> U + Sync,
    ) -> Result<Vec<U>> {
        let read_batch = |batch: &&[&FileVersion]| -> Result<Vec<U>> {
            let (mut shared, mut results) = (S::default(), Vec::new());
            for run in batch.chunk_by(|one, next| one.blob.is_some() && next.blob.is_some()) {
                let ids: Vec<&str> = run.iter().filter_map(|file| file.blob.as_deref()).collect();
                let mut add = |file, content| results.push(work(&mut shared, file, content));
                match ids[..] {
                    [] => add(run[0], read(self.git, run[0])?),
                    _ => self.readers.each(&ids, MAX_SOURCE_BYTES, |at, blob| add(run[at], blob.into()))?,
                }
            }
            Ok(results)
        };
        let batches: Vec<_> = files.chunks(BLOBS_PER_REQUEST).collect();
        let report =
            |done: usize| progress(files.len().min(done * BLOBS_PER_REQUEST) as u64, files.len() as u64);
        let results = parallel::map(&batches, read_batch, report).into_iter().collect::<Result<Vec<_>>>()?;
        Ok(results.into_iter().flatten().collect())
    }

    /// Those of these paths that git ignores, as a file or as a folder.
    pub fn ignored_among<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<HashSet<String>> {
        // Git refuses a path that goes through a link.
        let paths: HashSet<&str> = paths.filter(|path| !self.passes_a_link(path)).collect();
        let forms: Vec<String> =
            paths.iter().flat_map(|path| [path.to_string(), format!("{path}/")]).collect();
        if forms.is_empty() {
            return Ok(HashSet::new());
        }
        let ignored = self.git.ignored_among(&forms.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(ignored.iter().map(|path| path.trim_end_matches('/').to_owned()).collect())
    }

    /// Whether the path may lead somewhere although it is not listed: through a link, into a submodule, or
    /// to something that is built and ignored.
    pub fn may_have_unlisted(&self, path: &str) -> Result<bool> {
        for above in with_folders(path).filter(|above| !self.paths.contains(above)) {
            let is_unlisted = match self.git.entry(&self.commit, above)? {
                TreeEntry::Submodule { .. } => true,
                TreeEntry::File(_) => self.uncommitted.is_none(),
                _ => false,
            };
            if is_unlisted {
                return Ok(true);
            }
        }
        let on_disk = self.git.root().join(path);
        // Deleting a folder's files may leave the folder, or caches in it.
        Ok(self.uncommitted.is_some() && (on_disk.is_file() || self.passes_a_link(path) && on_disk.exists()))
    }

    fn passes_a_link(&self, path: &str) -> bool {
        with_folders(path).any(|above| self.git.root().join(above).is_symlink())
    }
}

/// The content of a file of any commit, or of the working tree.
pub enum Content {
    Bytes(Vec<u8>),
    TooLarge,
    /// This clone lacks it, or the disk refuses it.
    Missing,
}

impl From<Option<Object>> for Content {
    fn from(blob: Option<Object>) -> Self {
        blob.map_or(Self::Missing, |blob| blob.bytes.map_or(Self::TooLarge, Self::Bytes))
    }
}

pub fn read(git: &Git, file: &FileVersion) -> Result<Content> {
    let Some(blob) = &file.blob else {
        let path = git.root().join(&file.path);
        return Ok(match path.symlink_metadata() {
            Ok(about) if !about.is_file() => Content::Bytes(Vec::new()),
            Ok(about) if about.len() > MAX_SOURCE_BYTES => Content::TooLarge,
            _ => fs::read(path).map_or(Content::Missing, Content::Bytes),
        });
    };
    Ok(git.object(blob, MAX_SOURCE_BYTES)?.into())
}

/// Without their ends.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]);
    ends.map(move |end| &bytes[std::mem::replace(&mut start, end + 1)..end])
}
