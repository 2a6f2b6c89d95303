//! How many lines of each version of a file match each pattern, kept on disk between calls.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::platform::replace::replace_cache_file;

/// Past one of these bounds the cache starts afresh.
const MAX_CACHE_BYTES: u64 = 64 << 20;
const MOST_PATTERNS: usize = 2000;
const MOST_VERSIONS_FOR_EACH_FILE: usize = 4;

/// Where counts are kept.
#[derive(Clone)]
pub struct CountsFile {
    pub path: PathBuf,
    /// A value that only this checkout knows, so that a cache which came with a clone is not believed.
    pub owner: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Counts {
    owner: String,
    /// A version's position here is its slot. `None` is one that cannot be recognised in a later call.
    versions: Vec<Option<u64>>,
    patterns: HashMap<String, PatternCounts>,
    #[serde(skip)]
    slots: HashMap<u64, usize>,
    #[serde(skip)]
    has_news: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct PatternCounts {
    /// One bit for each slot.
    searched: Vec<u64>,
    /// By slot, where the count is not 0.
    matches: BTreeMap<usize, u32>,
}

impl PatternCounts {
    pub fn get(&self, slot: usize) -> Option<u32> {
        let is_searched = self.searched.get(slot / 64).is_some_and(|bits| bits >> (slot % 64) & 1 == 1);
        is_searched.then(|| self.matches.get(&slot).copied().unwrap_or(0))
    }
}

impl Counts {
    /// Empty if the file is absent, damaged or another's. `files` is how many the project has.
    pub fn load(file: Option<&CountsFile>, files: usize) -> Self {
        let Some(CountsFile { path, owner }) = file else { return Self::default() };
        let (owner, mut bytes) = (format!("{} {owner}", env!("CARGO_PKG_VERSION")), Vec::new());
        if path.symlink_metadata().is_ok_and(|about| about.is_file()) {
            let _ = File::open(path).and_then(|file| file.take(MAX_CACHE_BYTES).read_to_end(&mut bytes));
        }
        let is_usable = |kept: &Self| {
            kept.owner == owner
                && kept.patterns.len() <= MOST_PATTERNS
                && kept.versions.len() <= MOST_VERSIONS_FOR_EACH_FILE * files.max(250)
        };
        let kept = serde_json::from_slice(&bytes).ok().filter(is_usable).unwrap_or_default();
        let slots =
            kept.versions.iter().zip(0..).filter_map(|(version, slot)| Some(((*version)?, slot))).collect();
        Self { owner, slots, ..kept }
    }

    pub fn slot(&mut self, version: Option<u64>) -> usize {
        let next = self.versions.len();
        let slot = version.map_or(next, |version| *self.slots.entry(version).or_insert(next));
        self.versions.extend((slot == next).then_some(version));
        slot
    }

    pub fn of(&self, pattern: &str) -> Option<&PatternCounts> {
        self.patterns.get(pattern)
    }

    pub fn insert(&mut self, pattern: &str, slot: usize, count: u32) {
        let counts = self.patterns.entry(pattern.to_owned()).or_default();
        counts.searched.resize(counts.searched.len().max(slot / 64 + 1), 0);
        counts.searched[slot / 64] |= 1 << (slot % 64);
        counts.matches.extend((count > 0).then_some((slot, count)));
        self.has_news |= self.versions[slot].is_some();
    }

    /// Replaces the file in one step. If that fails, a later call searches again.
    pub fn save(&self, file: &CountsFile) {
        if self.has_news
            && let Ok(content) = serde_json::to_vec(self)
        {
            let _ = replace_cache_file(&file.path, &content);
        }
    }
}
