//! The hashes that citations keep. They are in committed logs, so none of them may ever change.

use std::fmt;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

const MODULUS: u64 = (1 << 61) - 1;
const RADIX: u64 = 0x0123_4567_89ab_cdf1;
const SHORT_DIGITS: usize = 6;

/// Stands for a run of lines or tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest {
    pub len: usize,
    hash: u64,
}

impl Digest {
    pub fn parse(text: &str) -> Option<Self> {
        let (len, hash) = text.split_once(':')?;
        Some(Self { len: len.parse::<u32>().ok()? as usize, hash: u64::from_str_radix(hash, 16).ok()? })
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:x}", self.len, self.hash)
    }
}

/// Hashed items under a rolling hash, so that a run can be found from its digest alone.
#[derive(Debug)]
pub struct Sequence {
    prefixes: Vec<u64>,
}

impl Sequence {
    pub fn new(items: impl IntoIterator<Item = u64>) -> Self {
        let mut prefixes = vec![0];
        let mut hash = 0;
        for item in items {
            hash = (multiply(hash, RADIX) + item % MODULUS) % MODULUS;
            prefixes.push(hash);
        }
        Self { prefixes }
    }

    pub fn len(&self) -> usize {
        self.prefixes.len() - 1
    }

    /// The digest of as much of `run` as there is.
    pub fn digest(&self, run: Range<usize>) -> Digest {
        let end = run.end.min(self.len());
        let len = end.saturating_sub(run.start);
        Digest { len, hash: self.hash(end - len..end, power(len)) }
    }

    /// Every run that has this digest.
    pub fn find(&self, digest: Digest) -> impl Iterator<Item = Range<usize>> {
        let shift = power(digest.len);
        let starts = if digest.len == 0 { 0 } else { self.prefixes.len().saturating_sub(digest.len) };
        (0..starts)
            .map(move |start| start..start + digest.len)
            .filter(move |run| self.hash(run.clone(), shift) == digest.hash)
    }

    fn hash(&self, run: Range<usize>, shift: u64) -> u64 {
        (self.prefixes[run.end] + MODULUS - multiply(self.prefixes[run.start], shift)) % MODULUS
    }
}

fn multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    ((product >> 61) as u64 + (product as u64 & MODULUS)) % MODULUS
}

fn power(exponent: usize) -> u64 {
    (0..usize::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        let squared = multiply(result, result);
        if exponent >> bit & 1 == 1 { multiply(squared, RADIX) } else { squared }
    })
}

/// A 24-bit hash. It only ever guides the search: no verdict of sameness rests on one.
pub type ShortHash = u32;

pub fn short_hash(bytes: &[u8]) -> ShortHash {
    (xxh3_64(bytes) >> 40) as ShortHash
}

pub fn write_short_hashes(hashes: impl IntoIterator<Item = ShortHash>) -> String {
    hashes.into_iter().map(|short_hash| format!("{short_hash:0SHORT_DIGITS$x}")).collect()
}

pub fn read_short_hashes(text: &str) -> Vec<ShortHash> {
    let read = |digits| ShortHash::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    text.as_bytes().chunks(SHORT_DIGITS).take(64).filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_wherever_it_stands() {
        let digest = Sequence::new([7, u64::MAX, 9]).digest(1..3);
        let longer = Sequence::new([u64::MAX, 9, 1, 9, u64::MAX, 9]);
        assert_eq!(longer.find(digest).collect::<Vec<_>>(), [0..2, 4..6]);
        assert_eq!(Digest::parse(&digest.to_string()), Some(digest));
        assert_eq!(Sequence::new([9]).find(digest).count(), 0);
    }
}
