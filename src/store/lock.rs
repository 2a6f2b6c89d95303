//! A lock that the operating system holds, so that a crash frees it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use crate::model::{Code, Error, IoContext, Result};

/// Long enough for another process to take in a very large base.
const PATIENCE: Duration = Duration::from_secs(120);

/// Held until dropped.
pub struct Lock(File);

impl Lock {
    /// Locks a folder. A lock file would not do: `git clean` could delete it from under its holder.
    /// Where folders cannot be locked, as on NFS, the file `fallback` is.
    pub fn take(folder: &Path, fallback: &Path) -> Result<Self> {
        let open_fallback = || File::options().append(true).create(true).open(fallback);
        let locked = File::open(folder).and_then(wait_for).or_else(|error| match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::NotFound => Err(error),
            _ => open_fallback().and_then(wait_for),
        });
        match locked {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Err(Error::new(
                Code::Busy,
                format!("another process has held {} for {} s", folder.display(), PATIENCE.as_secs()),
                "Wait for the other fieldbook process to finish, or stop it, then try again.",
            )),
            locked => locked.map(Self).context("lock", folder),
        }
    }

    /// Whether anyone holds what [`Lock::take`] would take. This creates nothing, and does not wait.
    pub fn is_held(folder: &Path, fallback: &Path) -> bool {
        let probe = |path: &Path| {
            let file = File::open(path).map_err(TryLockError::Error)?;
            file.try_lock_shared().map(|()| drop(Self(file)))
        };
        [folder, fallback].into_iter().any(|path| matches!(probe(path), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that is between fork and exec.
        let _ = self.0.unlock();
    }
}

fn wait_for(file: File) -> io::Result<File> {
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(error),
        // Waiting in the kernel is fair and prompt, but has no deadline; so a thread does it.
        Err(TryLockError::WouldBlock) => {
            let (sender, receiver) = mpsc::channel();
            std::thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
            receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
        }
    }
}
