//! Locks that the operating system holds, so that a crash frees them.

use std::cell::Cell;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

/// An exclusive lock on a folder, held until dropped.
pub struct FolderLock(File);

impl FolderLock {
    /// A lock file would not do: `git clean` could delete it from under its holder. Only where folders
    /// cannot be locked, as on NFS and on Windows, is the file `fallback` locked. Past `timeout` the error is `TimedOut`.
    pub fn take(folder: &Path, fallback: &Path, timeout: Duration) -> io::Result<Self> {
        let lock = |file| lock_within(file, timeout).map(Self);
        File::open(folder).and_then(lock).or_else(|error| match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::NotFound => Err(error),
            _ => open_lock_file(fallback).and_then(lock),
        })
    }

    /// Whether anyone holds what [`FolderLock::take`] would take. This creates nothing, and does not wait.
    pub fn is_held(folder: &Path, fallback: &Path) -> bool {
        let probe = |path: &Path| {
            let file = File::open(path).map_err(TryLockError::Error)?;
            file.try_lock_shared().map(|()| drop(Self(file)))
        };
        [folder, fallback].into_iter().any(|path| matches!(probe(path), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that is between fork and exec.
        let _ = self.0.unlock();
    }
}

/// NFS locks only what is open for writing, and Windows nothing that is open for appending alone.
fn open_lock_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // Others may read and write it, but not delete it from under its holder.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b011);
    options.read(true).append(true).create(true).open(path)
}

fn lock_within(file: File, timeout: Duration) -> io::Result<File> {
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(error),
        // Waiting in the kernel is fair and prompt, but has no deadline; so a thread does it.
        Err(TryLockError::WouldBlock) => {
            let (sender, receiver) = mpsc::channel();
            std::thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
            receiver.recv_timeout(timeout).unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
        }
    }
}

/// A lock on a file that many can hold at once. Where the file cannot be had or locked, as with the
/// default value, nobody ever holds it.
#[derive(Default)]
pub struct SharedLock {
    file: Option<File>,
    is_held: Cell<bool>,
}

impl SharedLock {
    /// Opens or creates the file, and does not lock it yet.
    pub fn at(path: &Path) -> Self {
        // Another user's file may not allow writing.
        Self { file: open_lock_file(path).or_else(|_| File::open(path)).ok(), is_held: Cell::new(false) }
    }

    pub fn acquire(&self) {
        // Windows counts the times that one handle takes a lock.
        let is_held = self.is_held.get() || self.file.as_ref().is_some_and(|file| file.lock_shared().is_ok());
        self.is_held.set(is_held);
    }

    pub fn release(&self) {
        if let Some(file) = self.file.as_ref().filter(|_| self.is_held.take()) {
            let _ = file.unlock();
        }
    }

    /// Runs `work` while nobody can acquire the lock. `None` if someone holds it.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let Some(file) = &self.file else { return Some(work()) };
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return None;
        }
        let outcome = work();
        let _ = file.unlock();
        Some(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_has_one_holder_until_it_lets_go() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, fallback) = (folder.path(), &folder.path().join("lock"));
        assert!(!FolderLock::is_held(folder, fallback) && !fallback.exists());
        let held = FolderLock::take(folder, fallback, Duration::ZERO).unwrap();
        assert!(FolderLock::is_held(folder, fallback));
        let second = FolderLock::take(folder, fallback, Duration::from_millis(20));
        assert_eq!(second.err().map(|error| error.kind()), Some(io::ErrorKind::TimedOut));
        // Whatever stands for the folder cannot be taken from under its holder.
        assert!(std::fs::remove_file(fallback).is_err());
        drop(held);
        assert!(FolderLock::take(folder, fallback, Duration::from_secs(120)).is_ok());
    }

    #[test]
    fn one_release_frees_a_shared_lock_however_often_it_was_acquired() {
        let folder = tempfile::tempdir().unwrap();
        let [reader, writer] = [(); 2].map(|()| SharedLock::at(&folder.path().join("lock")));
        (0..3).for_each(|_| reader.acquire());
        assert_eq!(writer.exclusively(|| ()), None);
        reader.release();
        assert_eq!(writer.exclusively(|| ()), Some(()));
    }
}
