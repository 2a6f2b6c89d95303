//! Every word that has been indexed, found by any fragment of it.
//!
//! The words lie in blocks by their length, and a search reads the blocks of those that are longer than
//! its fragment. That is about a megabyte for 100,000 records. An index of trigrams is no quicker, since
//! common trigrams are in a fixed share of all words, and it costs every write far more.
//!
//! A word stays after the last text that held it has gone. It then leads to no hit.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use foldhash::fast::RandomState;
use memchr::memmem::Finder;
use rusqlite::params;

use crate::format::tokenizer::{self, Fragment};
use crate::model::Result;
use crate::store::Store;

/// Past this many words, looking each one up is slower than reading all text.
const MOST_WORDS: usize = 400;

/// A block of this size fits in one page of the database.
const BLOCK_BYTES: usize = 4000;

/// Words of this length or more share their blocks.
const LONG_WORD_BYTES: usize = 40;

/// The row of the first block for words of this length.
fn first_block(length: usize) -> i64 {
    (length.min(LONG_WORD_BYTES) as i64) << 32
}

/// The words of indexed texts that can be found by a fragment, sorted.
pub fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut distinct: HashSet<&str, RandomState> = HashSet::default();
    texts.flat_map(|text| text.split_terminator(' ')).for_each(|word| _ = distinct.insert(word));
    let mut words: Vec<&str> =
        distinct.into_iter().filter(|word| !word.starts_with(tokenizer::is_ideographic)).collect();
    words.sort_unstable();
    words
}

impl Store {
    pub(super) fn learn_words(&self, words: Vec<&str>) -> Result<()> {
        let mut insert = self.conn.prepare_cached("INSERT OR IGNORE INTO search_words VALUES (?)")?;
        let mut learnt: BTreeMap<i64, Vec<&str>> = BTreeMap::new();
        for word in words {
            if insert.execute([word])? > 0 {
                learnt.entry(first_block(word.len())).or_default().push(word);
            }
        }
        learnt.into_iter().try_for_each(|(first, words)| self.add_to_blocks(first, &words))
    }

    /// Fills up the last of the blocks that start at the row `first`, and adds more as needed.
    fn add_to_blocks(&self, first: i64, words: &[&str]) -> Result<()> {
        let sql = "SELECT row, words FROM search_word_blocks WHERE row >= ?1 AND row < ?1 + (1 << 32)
            ORDER BY row DESC LIMIT 1";
        let last = self.first(sql, [first], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let (mut row, mut block): (i64, String) = last.unwrap_or((first, String::new()));
        let save = |row: i64, block: &str| {
            self.run("INSERT OR REPLACE INTO search_word_blocks VALUES (?, ?)", params![row, block]).map(drop)
        };
        for word in words {
            if !block.is_empty() && block.len() + word.len() >= BLOCK_BYTES {
                save(row, &std::mem::take(&mut block))?;
                row += 1;
            }
            block.extend([word, " "]);
        }
        save(row, &block)
    }

    /// Words whose stems are those of all words that hold `fragment`. `None` if they are too many.
    pub fn words_holding(&self, fragment: &Fragment) -> Result<Option<Vec<String>>> {
        if !fragment.open_start && !fragment.open_end {
            return Ok(Some(vec![fragment.text.clone()]));
        }
        Ok(self.other_words_holding(fragment)?.map(|others| [others, vec![fragment.text.clone()]].concat()))
    }

    /// The same, without the fragment itself.
    pub fn other_words_holding(&self, fragment: &Fragment) -> Result<Option<Vec<String>>> {
        let (finder, mut words) = (Finder::new(&fragment.text), BTreeSet::new());
        let mut statement =
            self.conn.prepare_cached("SELECT words FROM search_word_blocks WHERE row >= ?")?;
        let mut blocks = statement.query([first_block(fragment.text.len() + 1)])?;
        while let Some(block) = blocks.next()? {
            let found = words_around(block.get_ref(0)?.as_bytes().unwrap_or_default(), &finder);
            words.extend(
                found.filter(|word| *word != fragment.text && fragment.is_in(word)).map(str::to_owned),
            );
            if words.len() > MOST_WORDS {
                return Ok(None);
            }
        }
        let is_asked = |word: &str| word == fragment.text || words.contains(word);
        Ok(Some(words.iter().filter(|word| !singular(word).is_some_and(is_asked)).cloned().collect()))
    }

    /// Whether every word of `other` is known here, and can be found by its fragments.
    pub(in crate::store) fn knows_words_of(&self, other: &Store) -> Result<bool> {
        let [ours, needed] = [self, other].map(|store| {
            store.all::<String, HashSet<_>>("SELECT word FROM search_words", [], |row| row.get(0))
        });
        let blocks: Vec<String> = self.all("SELECT words FROM search_word_blocks", [], |row| row.get(0))?;
        let packed: HashSet<&str> = blocks.iter().flat_map(|block| block.split_terminator(' ')).collect();
        let ours = ours?;
        Ok(ours.is_superset(&needed?) && ours.iter().all(|word| packed.contains(word.as_str())))
    }
}

/// Each word of a block in which `finder` finds something, once.
fn words_around<'a>(mut block: &'a [u8], finder: &'a Finder) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let found = finder.find(block)?;
        let start = memchr::memrchr(b' ', &block[..found]).map_or(0, |space| space + 1);
        let end = found + memchr::memchr(b' ', &block[found..])?;
        let word = str::from_utf8(&block[start..end]).ok();
        block = &block[end + 1..];
        word
    })
}

/// The word without its `s`, where the stemmer is sure to treat the two alike.
fn singular(word: &str) -> Option<&str> {
    word.strip_suffix('s').filter(|rest| (3..60).contains(&rest.len()) && !rest.ends_with(['s', 'e']))
}
