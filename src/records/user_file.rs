//! Small text files outside a base, which belong to the user: pin manifests and agent instructions.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::permissions::{Readers, is_read_only};
use crate::platform::replace::replace_file;

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let about = match path.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        about => about.context("read", path)?,
    };
    if !about.is_file() || about.len() > MAX_INPUT_BYTES as u64 {
        return Err(unreadable(path, "it is not a plain file of at most 4 MiB"));
    }
    let text = String::from_utf8(fs::read(path).context("read", path)?);
    text.map(Some).map_err(|_| unreadable(path, "it is not UTF-8"))
}

pub fn unreadable(path: &Path, reason: impl std::fmt::Display) -> Error {
    let message = format!("{} cannot be used: {reason}", path.display());
    Error::new(Code::Unreadable, message, "Mend or remove that file; it has been left as it is.")
}

/// Replaces the file atomically, keeping its permissions. `path` has no link in it.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    if is_read_only(path) {
        return Err(Error::io("write", path, &ErrorKind::PermissionDenied.into()));
    }
    replace_file(path, text.as_bytes(), Readers::Default).context("write", path)
}
