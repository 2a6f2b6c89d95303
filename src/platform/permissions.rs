//! Who may write or read a file.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

/// Who may read a new file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    /// Whoever may read the user's other new files.
    Default,
    Owner,
}

pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.permissions().readonly())
}

/// Whether every user of the machine can put files in the folder, as in `/tmp`.
pub fn is_world_writable(folder: &Path) -> io::Result<bool> {
    Ok(folder.metadata()?.permissions().mode() & 0o002 != 0)
}

pub(super) fn temporary_file(folder: &Path, readers: Readers) -> io::Result<NamedTempFile> {
    let mode = Permissions::from_mode(if readers == Readers::Owner { 0o600 } else { 0o666 });
    tempfile::Builder::new().prefix(".fieldbook-").permissions(mode).tempfile_in(folder)
}

/// Gives `file` the permissions of the file at `original`, if there is one.
pub(super) fn copy(original: &Path, file: &File) -> io::Result<()> {
    original.metadata().map_or(Ok(()), |about| file.set_permissions(about.permissions()))
}
