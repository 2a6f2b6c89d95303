//! A database that is filled out of sight, and then put in place whole.
//!
//! Nobody reads a draft and any failure discards it, so it needs no journal. That spares a first
//! read from writing and syncing every page twice.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::{Store, open};
use crate::model::{IoContext, Result, fault};
use crate::platform::replace::rename;
use crate::platform::sync::sync_file;

/// The caller holds the writer lock, so one name is enough, and a crash leaves at most one behind.
pub struct DraftStore {
    file: Temporary,
    target: PathBuf,
}

/// A database that is removed when this is dropped.
struct Temporary(PathBuf);

impl DraftStore {
    /// An empty store, to become the database at `target`.
    pub fn begin(target: &Path) -> Result<(Self, Store)> {
        let (file, conn) = Temporary::create(target.with_file_name("draft.db"))?;
        Ok((Self { file, target: target.to_owned() }, Store::prepare(conn, None)?))
    }

    /// Closes `store`, and makes it the database, unless there is one by now.
    pub fn put_in_place(self, store: Store) -> Result<()> {
        let Self { file, target } = self;
        store.end_snapshot();
        drop(store);
        drop(open::connect_choosing_journal(&file.0)?);
        let opened = File::options().write(true).open(&file.0);
        opened.and_then(|opened| sync_file(&opened)).context("sync", &file.0)?;
        let _lock = open::migration_lock(&target)?;
        if target.exists() {
            return Ok(());
        }
        // SQLite would apply the write-ahead log of a deleted database to this one.
        remove_database(&target)?;
        fault::point("draft:rename").and_then(|()| rename(&file.0, &target)).context("move", &file.0)
    }
}

impl Temporary {
    fn create(path: PathBuf) -> Result<(Self, Connection)> {
        remove_database(&path)?;
        let file = Self(path);
        open::create_by_umask(&file.0);
        let conn = open::connect(&file.0)?;
        conn.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        Ok((file, conn))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = remove_database(&self.0);
    }
}

fn remove_database(path: &Path) -> Result<()> {
    open::files_of(path).into_iter().try_for_each(|file| match fs::remove_file(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.context("remove", &file),
    })
}
