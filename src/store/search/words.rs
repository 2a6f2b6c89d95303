//! Every word that has been indexed, found by any fragment of it.
//!
//! A word stays after the last text that held it has gone. It then leads to no hit.

use std::collections::{BTreeSet, HashSet};

use foldhash::fast::RandomState;
use rusqlite::params;

use super::Expression;
use crate::model::Result;
use crate::store::Store;
use crate::text::terms::{self, Fragment};

/// Past this many words, looking each one up is slower than reading all text.
const MOST_WORDS: usize = 400;

/// A few of a fragment's grams narrow the words enough.
const GRAMS_ASKED: usize = 4;

/// Keeps the stemmer off a gram, and a gram apart from a word of the same letters.
const GRAM_END: &str = "§";

impl Store {
    pub(super) fn learn_words<'a>(&self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let distinct: HashSet<&str, RandomState> = words.collect();
        let mut distinct: Vec<&str> =
            distinct.into_iter().filter(|word| !word.starts_with(terms::is_ideographic)).collect();
        distinct.sort_unstable();
        let mut insert = self.conn.prepare_cached("INSERT OR IGNORE INTO search_words (word) VALUES (?)")?;
        let mut learnt = Vec::new();
        for word in distinct {
            if insert.execute([word])? > 0 {
                learnt.push((self.conn.last_insert_rowid(), word));
            }
        }
        for (row, word) in learnt {
            let grams: String =
                terms::grams(word).flat_map(|gram| [gram, GRAM_END, " "]).chain([word]).collect();
            self.run("INSERT INTO search_grams (rowid, grams) VALUES (?, ?)", params![row, grams])?;
        }
        Ok(())
    }

    /// Words whose stems are those of all words that hold `fragment`. `None` if they are too many.
    pub(super) fn words_holding(&self, fragment: &Fragment) -> Result<Option<Vec<String>>> {
        if !fragment.open_start && !fragment.open_end {
            return Ok(Some(vec![fragment.text.clone()]));
        }
        Ok(self.other_words_holding(fragment)?.map(|others| [others, vec![fragment.text.clone()]].concat()))
    }

    /// The same, without the stem that the fragment has when it is a word itself.
    pub(super) fn other_words_holding(&self, fragment: &Fragment) -> Result<Option<Vec<String>>> {
        let whole: Vec<&str> =
            terms::grams(&fragment.text).filter(|gram| gram.chars().count() == 3).collect();
        let spread = whole.iter().step_by(whole.len().div_ceil(GRAMS_ASKED).max(1));
        let grams = Expression::all(spread.map(|gram| Expression::phrase(&[gram, GRAM_END].concat())));
        let grams = grams.unwrap_or_else(|| Expression::prefix(&fragment.text));
        let sql = "SELECT word FROM search_grams g CROSS JOIN search_words w ON w.row = g.rowid
            WHERE search_grams MATCH ?";
        let mut statement = self.conn.prepare_cached(sql)?;
        let asked = grams.without(&Expression::phrase(&fragment.text));
        let candidates = statement.query_map([asked], |row| row.get::<_, String>(0))?;
        let holding = candidates.filter(|word| word.as_ref().map_or(true, |word| fragment.is_in(word)));
        let words = holding.take(MOST_WORDS + 1).collect::<rusqlite::Result<BTreeSet<_>>>()?;
        let is_covered = |word: &String| singular(word).is_some_and(|singular| words.contains(singular));
        Ok((words.len() <= MOST_WORDS)
            .then(|| words.iter().filter(|word| !is_covered(word)).cloned().collect()))
    }
}

/// The word without its `s`, where the stemmer is sure to treat the two alike.
fn singular(word: &str) -> Option<&str> {
    word.strip_suffix('s').filter(|rest| (3..60).contains(&rest.len()) && !rest.ends_with(['s', 'e']))
}
