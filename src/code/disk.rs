//! The files of the working tree, each read again only when it has changed.
//!
//! Threads share this, so that many files can be hashed and parsed at once.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::filters::StandIn;
use super::search::Sieve;
use super::source::{Source, is_binary, with_lf};
use crate::git::BlobHasher;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::{Error, IoContext, Result, encoding};
use crate::platform::stamp::Stamp;

/// A file that changed this recently can change again without a new timestamp.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// Past this much kept text, the parsed files are dropped between calls.
const MAX_KEPT_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub enum Content {
    Text(Arc<Source>),
    /// Cannot be compared line by line. The words complete "the file is ...".
    Opaque(&'static str),
    StandIn(StandIn),
}

impl Content {
    pub const TOO_LARGE: Self = Self::Opaque("larger than 4 MiB");

    /// `bytes` must have LF line ends.
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        if let Some(stand_in) = StandIn::of(&bytes) {
            Self::StandIn(stand_in)
        } else if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = bytes[..] {
            match encoding::decode(&bytes) {
                Ok(text) if !text.contains('\0') => {
                    Self::Text(Arc::new(Source::new(path, text.into_owned().into())))
                }
                _ => Self::Opaque("UTF-32, or UTF-16 that is not valid"),
            }
        } else if is_binary(&bytes) {
            Self::Opaque("binary")
        } else {
            Self::Text(Arc::new(Source::new(path, bytes)))
        }
    }

    pub fn into_text(self) -> Option<Arc<Source>> {
        match self {
            Self::Text(source) => Some(source),
            Self::Opaque(_) | Self::StandIn(_) => None,
        }
    }
}

#[derive(Clone)]
struct Entry {
    stamp: Stamp,
    is_settled: bool,
    blob: Option<String>,
    content: Option<Content>,
    sieve: Option<Arc<Sieve>>,
}

/// Paths must have passed `Workspace::contain`, or come from git's listing.
pub struct Disk {
    root: PathBuf,
    hasher: BlobHasher,
    entries: Mutex<HashMap<String, Entry>>,
}

impl Disk {
    pub fn new(root: PathBuf, hasher: BlobHasher) -> Self {
        Self { root, hasher, entries: Mutex::default() }
    }

    pub fn hasher(&self) -> &BlobHasher {
        &self.hasher
    }

    /// Forgets what a stamp cannot vouch for.
    pub fn begin_call(&self) {
        let mut entries = self.entries();
        entries.retain(|_, entry| entry.is_settled);
        let kept = entries.values().filter(|entry| matches!(entry.content, Some(Content::Text(_))));
        if kept.map(|entry| entry.stamp.size() as usize).sum::<usize>() > MAX_KEPT_BYTES {
            entries.values_mut().for_each(|entry| entry.content = None);
        }
    }

    pub fn blob_id(&self, path: &str) -> Result<Option<String>> {
        Ok(self
            .entry(
                path,
                |entry| entry.blob.is_some(),
                |entry, bytes| entry.blob = Some(self.hasher.id(&bytes)),
            )?
            .and_then(|entry| entry.blob))
    }

    /// The blob id and the content, from one reading.
    pub fn version(&self, path: &str) -> Result<Option<(String, Content)>> {
        let entry = self.entry(
            path,
            |entry| entry.content.is_some(),
            |entry, bytes| {
                entry.blob = Some(self.hasher.id(&bytes));
                entry.content = Some(Content::new(path, bytes));
            },
        )?;
        Ok(entry.and_then(|entry| entry.blob.zip(entry.content)))
    }

    /// `None` for anything but a text file that can be read.
    pub fn sieve(&self, path: &str) -> Option<Arc<Sieve>> {
        self.metadata(path).ok()?.filter(|metadata| metadata.len() <= MAX_SOURCE_BYTES)?;
        let is_known =
            |entry: &Entry| entry.sieve.is_some() || matches!(entry.content, Some(Content::Opaque(_)));
        let entry = self.entry(path, is_known, |entry, bytes| match Content::new(path, bytes) {
            Content::Text(source) => entry.sieve = Some(Arc::new(Sieve::new(source.text()))),
            Content::Opaque(_) | Content::StandIn(_) => {}
        });
        entry.ok()??.sieve
    }

    /// What is known of a regular file, after `learn` has seen its bytes if `is_known` asks for that.
    fn entry(
        &self,
        path: &str,
        is_known: impl Fn(&Entry) -> bool,
        learn: impl FnOnce(&mut Entry, Vec<u8>),
    ) -> Result<Option<Entry>> {
        let Some(metadata) = self.metadata(path)? else { return Ok(None) };
        let stamp = Stamp::of(&metadata);
        let cached = self.entries().get(path).filter(|entry| entry.stamp == stamp).cloned();
        if cached.as_ref().is_some_and(is_known) {
            return Ok(cached);
        }
        let is_settled = stamp.is_older_than(SETTLING_TIME);
        let mut entry = cached.unwrap_or(Entry { stamp, is_settled, blob: None, content: None, sieve: None });
        let mut read = || -> io::Result<Option<Vec<u8>>> {
            let file = fs::File::open(self.root.join(path))?;
            if metadata.len() > MAX_SOURCE_BYTES {
                entry.blob = Some(self.hasher.id_of_stream(metadata.len(), file)?);
                entry.content = Some(Content::TOO_LARGE);
                return Ok(None);
            }
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)?;
            Ok(Some(with_lf(bytes)))
        };
        if let Some(bytes) = read().context("read", Path::new(path))? {
            learn(&mut entry, bytes);
        }
        self.entries().insert(path.to_owned(), entry.clone());
        Ok(Some(entry))
    }

    fn metadata(&self, path: &str) -> Result<Option<Metadata>> {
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

    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
