//! Small text files outside a base, which belong to the user: pin manifests and agent instructions.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error, IoContext, Result};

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
    let write = || -> io::Result<()> {
        let (folder, old) =
            (path.parent().unwrap_or(path), path.metadata().ok().map(|old| old.permissions()));
        if old.as_ref().is_some_and(Permissions::readonly) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let mut staged =
            builder.prefix(".fieldbook-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        old.map_or(Ok(()), |old| staged.as_file().set_permissions(old))?;
        staged.write_all(text.as_bytes())?;
        staged.as_file().sync_all()?;
        staged.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().context("write", path)
}
