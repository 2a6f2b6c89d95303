//! Reading and replacing a base's files, without following a link.

use std::fs::{self, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{Base, trust};
use crate::format::pages::is_same_page;
use crate::model::{IoContext, Result, fault, ids};
use crate::platform::links::no_follow;
use crate::platform::replace::rename;
use crate::platform::sync::{sync_file, sync_folder};

/// Where a file is written before it is renamed into place. The writer lock makes one name enough,
/// so a crash cannot leave more than one behind.
pub const SCRATCH: &str = "replace.tmp";

/// `None` for what is not there.
pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

pub fn read(path: &Path, expected_len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(usize::try_from(expected_len).unwrap_or(0) + 1);
    // Through `take`, so that the standard library does not ask for the size again.
    no_follow().read(true).open(path)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Appends to a small text file what `missing` finds that it lacks, and creates it only if it is not found.
pub fn complete(path: &Path, missing: impl Fn(&str) -> String) -> io::Result<bool> {
    let existing = if_found(read(path, 256))?;
    let addition = missing(&String::from_utf8_lossy(existing.as_deref().unwrap_or_default()));
    if !addition.is_empty() {
        no_follow().append(true).create_new(existing.is_none()).open(path)?.write_all(addition.as_bytes())?;
    }
    Ok(!addition.is_empty())
}

/// Whether a replacement must survive a power cut. A file that the log can restore need not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Synced,
    Restorable,
}

impl Base {
    /// Replaces the file `name` atomically. The caller holds the writer lock.
    pub(super) fn replace(&self, name: &str, content: &[u8], durability: Durability) -> Result<Metadata> {
        let (path, scratch) = (self.dir().join(name), self.location.local().join(SCRATCH));
        let folder = path.parent().unwrap_or(self.dir());
        if folder != self.dir() {
            folder.ancestors().take_while(|above| *above != self.dir()).try_for_each(trust::refuse_link)?;
            fs::create_dir_all(folder).context("create", folder)?;
        }
        let replaced = (|| {
            fault::point("replace:write")?;
            let mut file = no_follow().write(true).create(true).truncate(true).open(&scratch)?;
            file.write_all(content)?;
            // Dated back, the file cannot be edited within the tick of its own mtime. See `is_fresh`.
            let _ = file.set_modified(SystemTime::now() - Duration::from_millis(20));
            if durability == Durability::Synced {
                sync_file(&file)?;
            }
            fault::point("replace:rename")?;
            rename(&scratch, &path)?;
            if durability == Durability::Synced {
                sync_folder(folder)?;
            }
            file.metadata()
        })();
        replaced.inspect_err(|_| drop(fs::remove_file(&scratch))).context("write", &path)
    }

    /// Makes the file `name` say `text`, and says whether that took a write. What git made of its line
    /// ends, or a formatter of its layout, says the same.
    pub(super) fn ensure_text(&self, name: &str, text: &str) -> Result<bool> {
        let found = read(&self.dir().join(name), text.len() as u64).ok();
        if found.is_some_and(|found| is_same_page(&found, text)) {
            return Ok(false);
        }
        self.replace(name, text.as_bytes(), Durability::Restorable).map(|_| true)
    }

    /// Keeps under `.local/saved/` what the file `name` held, before it is replaced.
    pub(super) fn save_copy(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let file_name: String = name.replace('/', "--").chars().rev().take(50).collect();
        let file_name: String = file_name.chars().rev().collect();
        let copy = format!("{}/saved/{}-{file_name}", super::location::LOCAL, &ids::sha256(content)[..8]);
        self.replace(&copy, content, Durability::Synced)?;
        Ok(self.dir().join(copy))
    }
}
