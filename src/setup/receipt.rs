//! What taking our entry out again cannot know.
//!
//! Removal drops the containers that it empties, and cannot tell those that we made from a `{}` that was there
//! before. In that case alone, installing notes the difference under `~/.local/state/fieldbook/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Machine;
use crate::model::ids::sha256;

/// The edit that turns a file without our entry into the file as it was.
#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The digest of the text to which it applies.
    stripped: String,
    keep_start: usize,
    keep_end: usize,
    between: String,
}

impl Receipt {
    /// `None` if removal alone gives `original`. An empty text stands for a removed file.
    pub fn new(stripped: &str, original: &str) -> Option<Self> {
        let same = |(a, b): &(char, char)| a == b;
        let width = |(c, _): (char, char)| c.len_utf8();
        let keep_start = stripped.chars().zip(original.chars()).take_while(same).map(width).sum();
        let ends = stripped[keep_start..].chars().rev().zip(original[keep_start..].chars().rev());
        let keep_end: usize = ends.take_while(same).map(width).sum();
        let between = original[keep_start..original.len() - keep_end].to_owned();
        (stripped != original || original.is_empty()).then(|| Self {
            stripped: sha256(stripped),
            keep_start,
            keep_end,
            between,
        })
    }

    /// The file as it was, unless someone has changed the rest of it since.
    pub fn restore(&self, stripped: &str) -> Option<String> {
        let start = stripped.get(..self.keep_start)?;
        let end = stripped.get(stripped.len().checked_sub(self.keep_end)?..)?;
        (sha256(stripped) == self.stripped).then(|| [start, &self.between, end].concat())
    }

    /// Where the receipt for `file` is kept.
    pub fn path(machine: &Machine, file: &Path) -> Option<PathBuf> {
        let name = format!("{}.json", &sha256(file.as_os_str().as_encoded_bytes())[..16]);
        Some(machine.state_dir()?.join(name))
    }

    pub fn load(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }
}
