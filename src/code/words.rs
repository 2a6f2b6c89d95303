//! A quick test, by words alone, of whether cited code could stand in a file.

use super::digest::{Short, read_shorts, short, write_shorts};
use super::source::{Source, words};
use super::target::Target;
use crate::model::cited::Cited;

/// The hash of the citation's longest word, and what [`FileWords::has_most`] takes.
pub fn cited_words(cited: &Cited) -> Option<(u32, String)> {
    let clues = Target::new(cited.marks.as_ref()?, cited.text.as_deref())?.clues;
    Some((*clues.first()?, write_shorts(clues)))
}

/// The hashes of all the words in a file.
pub struct FileWords(Vec<Short>);

impl FileWords {
    pub fn of(source: &Source) -> Self {
        let mut hashes: Vec<Short> = words(source.text()).map(short).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn hashes(&self) -> &[u32] {
        &self.0
    }

    pub fn has_most(&self, cited_words: &str) -> bool {
        let wanted = read_shorts(cited_words);
        4 * wanted.iter().filter(|word| self.0.binary_search(word).is_ok()).count() >= 3 * wanted.len()
    }
}
