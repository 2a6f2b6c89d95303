//! The lock at which writers queue.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::model::{Code, Error, IoContext, Result};
use crate::platform::lock::FolderLock;

/// Long enough for another process to take in a very large base.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A [`FolderLock`] with Fieldbook's time limit and errors. Held until dropped.
pub struct Lock {
    _held: FolderLock,
}

impl Lock {
    pub fn take(folder: &Path, fallback: &Path) -> Result<Self> {
        match FolderLock::take(folder, fallback, TIMEOUT) {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Err(Error::new(
                Code::Busy,
                format!("another process has held {} for {} s", folder.display(), TIMEOUT.as_secs()),
                "Wait for the other fieldbook process to finish, or stop it, then try again.",
            )),
            locked => Ok(Self { _held: locked.context("lock", folder)? }),
        }
    }

    pub fn is_held(folder: &Path, fallback: &Path) -> bool {
        FolderLock::is_held(folder, fallback)
    }
}
