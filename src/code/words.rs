//! A quick test, by words alone, of whether cited code could stand in a file.

use super::digest::{ShortHash, read_short_hashes, short_hash, write_short_hashes};
use super::source::Source;
use super::target::Target;
use super::text::words;
use crate::model::cited::Cited;

/// The hash of the citation's longest word, and what [`FileWords::has_most`] takes.
pub fn cited_words(cited: &Cited) -> Option<(u32, String)> {
    let keywords = Target::new(cited.marks.as_ref()?, cited.text.as_deref())?.keywords;
    Some((*keywords.first()?, write_short_hashes(keywords)))
}

/// The hashes of all the words in a file.
pub struct FileWords(Vec<ShortHash>);

impl FileWords {
    pub fn of(source: &Source) -> Self {
        let mut hashes: Vec<ShortHash> = words(source.text()).map(short_hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn hashes(&self) -> &[u32] {
        &self.0
    }

    pub fn has_most(&self, cited_words: &str) -> bool {
        let wanted = read_short_hashes(cited_words);
        4 * wanted.iter().filter(|word| self.0.binary_search(word).is_ok()).count() >= 3 * wanted.len()
    }
}
