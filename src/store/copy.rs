//! A private copy of someone else's database, because even a reader of a WAL database writes beside it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::model::{IoContext, Result};

const NAME: &str = "copy.db";

/// It is removed when this is dropped.
pub struct DatabaseCopy(TempDir);

impl DatabaseCopy {
    /// `None` if the file is no SQLite database.
    pub fn of(path: &Path) -> Result<Option<Self>> {
        let mut magic = Vec::new();
        File::open(path).and_then(|file| file.take(16).read_to_end(&mut magic)).context("read", path)?;
        if magic != b"SQLite format 3\0" {
            return Ok(None);
        }
        let folder = tempfile::tempdir().context("copy", path)?;
        for suffix in ["", "-wal"] {
            let mut source = path.as_os_str().to_owned();
            source.push(suffix);
            let source = Path::new(&source);
            if source.is_file() {
                fs::copy(source, folder.path().join(format!("{NAME}{suffix}"))).context("copy", source)?;
            }
        }
        Ok(Some(Self(folder)))
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join(NAME)
    }
}
