//! Who may write or read a file.

use std::fs::File;
use std::io;
#[cfg(unix)]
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
#[cfg(unix)]
pub fn is_world_writable(folder: &Path) -> io::Result<bool> {
    Ok(folder.metadata()?.permissions().mode() & 0o002 != 0)
}

/// Access lists are not read. Every user can make a folder at the top of a drive, and a service's temporary
/// folder is shared.
#[cfg(windows)]
pub fn is_world_writable(folder: &Path) -> io::Result<bool> {
    use super::links::RealPath;
    Ok(folder.parent().is_none() || std::env::temp_dir().real_path().is_ok_and(|shared| shared == folder))
}

/// A new file takes the access list of its folder, which in the user's home admits no other user.
#[cfg(windows)]
pub(super) fn temporary_file(folder: &Path, _readers: Readers) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".fieldbook-").tempfile_in(folder)
}

#[cfg(unix)]
pub(super) fn temporary_file(folder: &Path, readers: Readers) -> io::Result<NamedTempFile> {
    let mode = std::fs::Permissions::from_mode(if readers == Readers::Owner { 0o600 } else { 0o666 });
    tempfile::Builder::new().prefix(".fieldbook-").permissions(mode).tempfile_in(folder)
}

/// Gives `file` the permissions of the file at `original`, if there is one.
pub(super) fn copy(original: &Path, file: &File) -> io::Result<()> {
    original.metadata().map_or(Ok(()), |about| file.set_permissions(about.permissions()))
}
