//! The files of the working tree, each read again only when it has changed.
//!
//! Threads share this, so that many files can be hashed and parsed at once.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::content::Content;
use super::text::with_lf;
use super::word_filter::WordFilter;
use crate::git::BlobHasher;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::{Error, IoContext, Result};
use crate::platform::paths::can_exist;
use crate::platform::stamp::Stamp;

/// A file that changed this recently can change again without a new timestamp.
pub const SETTLING_TIME: Duration = Duration::from_secs(2);
/// Past this much kept text, the parsed files are dropped between calls.
const MAX_KEPT_BYTES: usize = 32 << 20;

#[derive(Clone)]
struct CachedFile {
    stamp: Stamp,
    is_settled: bool,
    blob: Option<String>,
    content: Option<Content>,
    word_filter: Option<Arc<WordFilter>>,
}

/// Paths must have passed `Workspace::contain`, or come from git's listing.
pub struct Disk {
    root: PathBuf,
    hasher: BlobHasher,
    files: Mutex<HashMap<String, CachedFile>>,
}

impl Disk {
    pub fn new(root: PathBuf, hasher: BlobHasher) -> Self {
        Self { root, hasher, files: Mutex::default() }
    }

    pub fn hasher(&self) -> &BlobHasher {
        &self.hasher
    }

    /// Forgets the files that may have changed without a new stamp.
    pub fn begin_call(&self) {
        let mut files = self.files();
        files.retain(|_, cached| cached.is_settled);
        let kept = files.values().filter(|cached| matches!(cached.content, Some(Content::Text(_))));
        if kept.map(|cached| cached.stamp.size() as usize).sum::<usize>() > MAX_KEPT_BYTES {
            files.values_mut().for_each(|cached| cached.content = None);
        }
    }

    pub fn blob_id(&self, path: &str) -> Result<Option<String>> {
        Ok(self
            .cached(
                path,
                |cached| cached.blob.is_some(),
                |cached, bytes| cached.blob = Some(self.hasher.id(&bytes)),
            )?
            .and_then(|cached| cached.blob))
    }

    /// The blob id and the content, from one reading.
    pub fn version(&self, path: &str) -> Result<Option<(String, Content)>> {
        let cached = self.cached(
            path,
            |cached| cached.content.is_some(),
            |cached, bytes| {
                cached.blob = Some(self.hasher.id(&bytes));
                cached.content = Some(Content::new(path, bytes));
            },
        )?;
        Ok(cached.and_then(|cached| cached.blob.zip(cached.content)))
    }

    /// `None` for anything but a text file that can be read.
    pub fn word_filter(&self, path: &str) -> Option<Arc<WordFilter>> {
        self.metadata(path).ok()?.filter(|metadata| metadata.len() <= MAX_SOURCE_BYTES)?;
        let is_known = |cached: &CachedFile| {
            cached.word_filter.is_some() || matches!(cached.content, Some(Content::Opaque(_)))
        };
        let cached = self.cached(path, is_known, |cached, bytes| match Content::new(path, bytes) {
            Content::Text(source) => cached.word_filter = Some(Arc::new(WordFilter::new(source.text()))),
            Content::Opaque(_) | Content::Placeholder(_) => {}
        });
        cached.ok()??.word_filter
    }

    /// What is known of a regular file, after `learn` has seen its bytes if `is_known` asks for that.
    fn cached(
        &self,
        path: &str,
        is_known: impl Fn(&CachedFile) -> bool,
        learn: impl FnOnce(&mut CachedFile, Vec<u8>),
    ) -> Result<Option<CachedFile>> {
        let Some(metadata) = self.metadata(path)? else { return Ok(None) };
        let stamp = Stamp::of(&metadata);
        let earlier = self.files().get(path).filter(|cached| cached.stamp == stamp).cloned();
        if earlier.as_ref().is_some_and(is_known) {
            return Ok(earlier);
        }
        let is_settled = stamp.is_older_than(SETTLING_TIME);
        let mut cached =
            earlier.unwrap_or(CachedFile { stamp, is_settled, blob: None, content: None, word_filter: None });
        let mut read = || -> io::Result<Option<Vec<u8>>> {
            let opened = fs::File::open(self.root.join(path))?;
            if metadata.len() > MAX_SOURCE_BYTES {
                cached.blob = Some(self.hasher.id_of_stream(metadata.len(), opened)?);
                cached.content = Some(Content::TOO_LARGE);
                return Ok(None);
            }
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            opened.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)?;
            Ok(Some(with_lf(bytes)))
        };
        if let Some(bytes) = read().context("read", Path::new(path))? {
            learn(&mut cached, bytes);
        }
        self.files().insert(path.to_owned(), cached.clone());
        Ok(Some(cached))
    }

    fn metadata(&self, path: &str) -> Result<Option<Metadata>> {
        if !can_exist(path) {
            return Ok(None);
        }
        match self.root.join(path).symlink_metadata() {
            Ok(metadata) => Ok(Some(metadata).filter(Metadata::is_file)),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
                ) =>
            {
                Ok(None)
            }
            Err(error) => Err(Error::io("read", Path::new(path), &error)),
        }
    }

    fn files(&self) -> MutexGuard<'_, HashMap<String, CachedFile>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
