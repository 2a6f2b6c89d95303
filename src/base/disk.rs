//! Reading and completing small files, without following a link.

use std::io::{self, Read, Write};
use std::path::Path;

use crate::model::{Code, Error, Result};
use crate::platform::links::no_follow;

pub fn refuse_link(path: &Path) -> Result<()> {
    if !path.is_symlink() {
        return Ok(());
    }
    Err(Error::new(
        Code::Untrusted,
        format!("{} is a symbolic link, and no link in or to a base is followed", path.display()),
        "Replace the link with the file or folder itself. To use a base that is elsewhere, pass `--bundle`.",
    ))
}

/// `None` for what is not there.
pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

pub fn read(path: &Path, expected_len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(usize::try_from(expected_len).unwrap_or(0) + 1);
    // Through `take`, so that the standard library does not ask for the size again.
    no_follow().read(true).open(path)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Appends to a small text file what `missing` finds that it lacks, and creates it only if it is not found.
pub fn complete(path: &Path, missing: impl Fn(&str) -> String) -> io::Result<bool> {
    let existing = if_found(read(path, 256))?;
    let addition = missing(&String::from_utf8_lossy(existing.as_deref().unwrap_or_default()));
    if !addition.is_empty() {
        no_follow().append(true).create_new(existing.is_none()).open(path)?.write_all(addition.as_bytes())?;
    }
    Ok(!addition.is_empty())
}
