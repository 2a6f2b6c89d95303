//! Putting a file in another's place, so that a reader sees the old one or the new one whole.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::permissions::{self, Readers};
use super::sync::sync_with_metadata;

/// Moves a file or folder. A file at `to` is replaced, even while it is open.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Writes the file at `path`, which has no link in it, and makes its folders. A file that is there keeps
/// its permissions, and a new one is for `readers`.
pub fn replace_file(path: &Path, content: &[u8], readers: Readers) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut staged = permissions::temporary_file(folder, readers)?;
    permissions::copy(path, staged.as_file())?;
    staged.write_all(content)?;
    sync_with_metadata(staged.as_file())?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes a file that can be made again, and so does not wait for the disk. Its folder must exist.
pub fn replace_cache_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut staged = permissions::temporary_file(path.parent().unwrap_or(path), Readers::Default)?;
    staged.write_all(content)?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}
