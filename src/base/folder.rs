//! A base's folder, and the one way in which its files are replaced.

use std::fs::{self, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::disk::{read, refuse_link};
use super::location::Location;
use super::names::{LOCAL, LogLayout};
use super::request::Settings;
use super::trust::TrustCheck;
use crate::format::pages::is_same_page;
use crate::git;
use crate::model::record::NO_DECISION;
use crate::model::{IoContext, Result, fault, ids};
use crate::platform::links::no_follow;
use crate::platform::replace::rename;
use crate::platform::sync::{sync_file, sync_folder};

/// Where a file is written before it is renamed into place. The writer lock makes one name enough,
/// so a crash cannot leave more than one behind.
pub const SCRATCH: &str = "replace.tmp";

/// Whether a replacement must survive a power cut. A file that the log can restore need not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Synced,
    Restorable,
}

/// The files of one base. A `name` is a path from the folder.
pub struct Folder {
    location: Location,
    git: git::Settings,
    trust: TrustCheck,
}

impl Folder {
    pub fn new(location: Location, settings: &Settings) -> Self {
        Self { location, git: settings.git, trust: TrustCheck::new(settings.is_hook) }
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn dir(&self) -> &Path {
        &self.location.dir
    }

    pub fn git_settings(&self) -> &git::Settings {
        &self.git
    }

    /// Refuses a link or a database that may have come with a clone.
    pub fn check_trust(&self) -> Result<()> {
        self.trust.check(&self.location, &self.git)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.dir().join(name).symlink_metadata().is_ok()
    }

    /// Whether git ignores this record's file, which then outlives a branch switch and proves nothing.
    pub fn is_untracked_record(&self, id: &str) -> bool {
        id == NO_DECISION && LogLayout::of(self.dir()) == LogLayout::Segments
    }

    /// Replaces the file `name` atomically. The caller holds the writer lock.
    pub fn replace(&self, name: &str, content: &[u8], durability: Durability) -> Result<Metadata> {
        let (path, scratch) = (self.dir().join(name), self.location.local().join(SCRATCH));
        let folder = path.parent().unwrap_or(self.dir());
        if folder != self.dir() {
            folder.ancestors().take_while(|above| *above != self.dir()).try_for_each(refuse_link)?;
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
    pub fn ensure_text(&self, name: &str, text: &str) -> Result<bool> {
        let found = read(&self.dir().join(name), text.len() as u64).ok();
        if found.is_some_and(|found| is_same_page(&found, text)) {
            return Ok(false);
        }
        self.replace(name, text.as_bytes(), Durability::Restorable).map(|_| true)
    }

    /// Keeps under `.local/saved/` what the file `name` held, before it is replaced.
    pub fn save_copy(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let file_name: String = name.replace('/', "--").chars().rev().take(50).collect();
        let file_name: String = file_name.chars().rev().collect();
        let copy = format!("{}/saved/{}-{file_name}", LOCAL, &ids::sha256(content)[..8]);
        self.replace(&copy, content, Durability::Synced)?;
        Ok(self.dir().join(copy))
    }
}
