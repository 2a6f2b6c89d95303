//! Waiting until what was written would survive a power cut.

use std::fs::File;
use std::io;
use std::path::Path;

/// Syncs the file's content and size.
#[cfg(not(target_vendor = "apple"))]
pub fn sync_file(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// Syncs the file's content and size. Here `fsync` stops at the drive's cache, so it serves only on a file
/// system that does not have `F_FULLFSYNC`, such as a network share.
#[cfg(target_vendor = "apple")]
pub fn sync_file(file: &File) -> io::Result<()> {
    use rustix::io::{Errno, retry_on_intr};
    match retry_on_intr(|| rustix::fs::fcntl_fullfsync(file)) {
        Err(Errno::NOTSUP | Errno::OPNOTSUPP | Errno::NOTTY | Errno::INVAL) => Ok(rustix::fs::fsync(file)?),
        synced => Ok(synced?),
    }
}

/// Syncs the names in a folder, after a file was made or renamed there.
#[cfg(unix)]
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match sync_with_metadata(&File::open(folder)?) {
        // Some file systems cannot sync a folder, and have no need to.
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => {
            Ok(())
        }
        other => other,
    }
}

/// Windows promises no way to sync a folder. This one works on NTFS, and elsewhere fails harmlessly.
#[cfg(windows)]
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    let opened = File::options().write(true).custom_flags(super::BACKUP_SEMANTICS).open(folder);
    let _ = opened.and_then(|folder| folder.sync_all());
    Ok(())
}

pub(super) fn sync_with_metadata(file: &File) -> io::Result<()> {
    if cfg!(target_vendor = "apple") { sync_file(file) } else { file.sync_all() }
}
