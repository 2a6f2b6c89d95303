//! Reading a record's file.

use std::fs::Metadata;
use std::path::Path;

use super::disk::{self, if_found};
use super::names::file_name;
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{IoContext, Result};

/// A record's file as it is on disk.
pub struct FoundFile {
    pub about: Metadata,
    /// Its bytes, or why they cannot be read.
    pub content: Result<Vec<u8>, String>,
}

impl FoundFile {
    /// `None` if the base at `dir` has no such file, or only through a linked folder.
    pub fn read(dir: &Path, id: &str) -> Result<Option<Self>> {
        let path = dir.join(file_name(id));
        if path.ancestors().skip(1).take(id.matches('/').count()).any(Path::is_symlink) {
            return Ok(None);
        }
        let about = if_found(path.symlink_metadata()).context("read", &path)?;
        let Some(about) = about.filter(|about| !about.is_dir()) else { return Ok(None) };
        let content = if !about.is_file() {
            Err("it is a symbolic link or a special file, which is never followed".into())
        } else if about.len() > MAX_INPUT_BYTES as u64 {
            Err("it is larger than the limit of 4 MiB".into())
        } else {
            disk::read(&path, about.len()).map_err(|cause| cause.to_string())
        };
        Ok(Some(Self { about, content }))
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.content.as_deref().ok()
    }

    pub fn size(&self) -> usize {
        self.content.as_ref().map_or(0, Vec::len)
    }
}
