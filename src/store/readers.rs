//! Tells our own readers, which will end, from another program's, which may never.
//!
//! Each of ours shares a lock on one file while it reads. Where that file cannot be had or locked,
//! a reader of ours counts as foreign.

use std::cell::Cell;
use std::fs::{File, TryLockError};
use std::path::Path;

/// One connection's handle on the lock.
#[derive(Default)]
pub struct Readers {
    file: Option<File>,
    is_reading: Cell<bool>,
}

impl Readers {
    pub fn of(database: &Path) -> Self {
        let path = database.with_file_name("readers.lock");
        // NFS locks only what is open for writing, which another user's file may not allow.
        let file = File::options().read(true).append(true).create(true).open(&path);
        Self { file: file.or_else(|_| File::open(&path)).ok(), is_reading: Cell::new(false) }
    }

    pub fn join(&self) {
        self.is_reading.set(self.file.as_ref().is_some_and(|file| file.lock_shared().is_ok()));
    }

    pub fn leave(&self) {
        if let Some(file) = self.file.as_ref().filter(|_| self.is_reading.take()) {
            let _ = file.unlock();
        }
    }

    /// Runs `work` while no read of ours can begin. `None` if one is under way.
    pub fn without_any<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let Some(file) = &self.file else { return Some(work()) };
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return None;
        }
        let outcome = work();
        let _ = file.unlock();
        Some(outcome)
    }
}
