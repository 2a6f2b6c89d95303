//! Tells quickly which files cannot hold some cited code.

use super::digest::{ShortHash, short_hash};
use super::text::{line_key, words};

/// The words and lines of a file as a Bloom filter: it may claim too many, but never too few.
#[derive(Debug)]
pub struct WordFilter {
    bits: Vec<u64>,
}

impl WordFilter {
    pub fn new(text: &str) -> Self {
        let mut word_filter = Self { bits: vec![0; (text.len() / 32).next_power_of_two().clamp(8, 1 << 18)] };
        let mut scratch = Vec::new();
        let lines = text.lines().filter_map(|line| line_key(line.as_bytes(), &mut scratch));
        for key in words(text).map(short_hash).chain(lines) {
            let (index, bit) = word_filter.slot(key);
            word_filter.bits[index] |= bit;
        }
        word_filter
    }

    /// How many of these hashes of words and lines the file may have.
    pub fn count(&self, keys: &[ShortHash]) -> usize {
        keys.iter()
            .map(|key| self.slot(*key))
            .filter(|(index, bits)| self.bits[*index] & bits == *bits)
            .count()
    }

    fn slot(&self, key: ShortHash) -> (usize, u64) {
        ((key as usize >> 6) & (self.bits.len() - 1), 1 << (key & 63) | 1 << (key >> 18 & 63))
    }
}
