//! Every word that has been indexed, found by any fragment of it.
//!
//! A word stays after the last text that held it has gone. It then leads to no hit.

use std::collections::HashSet;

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
            let grams = terms::grams(word).collect::<Vec<_>>().join(" ");
            self.run("INSERT INTO search_grams (rowid, grams) VALUES (?, ?)", params![row, grams])?;
        }
        Ok(())
    }

    /// The words that hold `fragment`, sorted. `None` if they are too many to be of use.
    pub(super) fn words_holding(&self, fragment: &Fragment) -> Result<Option<Vec<String>>> {
        if !fragment.open_start && !fragment.open_end {
            return Ok(Some(vec![fragment.text.clone()]));
        }
        let whole: Vec<&str> =
            terms::grams(&fragment.text).filter(|gram| gram.chars().count() == 3).collect();
        let spread = whole.iter().step_by(whole.len().div_ceil(GRAMS_ASKED).max(1));
        let grams = Expression::all(spread.map(|gram| Expression::phrase(gram)))
            .unwrap_or_else(|| Expression::prefix(&fragment.text));
        let sql = "SELECT word FROM search_grams g CROSS JOIN search_words w ON w.row = g.rowid WHERE search_grams MATCH ?";
        let mut statement = self.conn.prepare_cached(sql)?;
        let candidates = statement.query_map([grams], |row| row.get::<_, String>(0))?;
        let holding = candidates.filter(|word| word.as_ref().map_or(true, |word| fragment.is_in(word)));
        let mut words = holding.take(MOST_WORDS + 1).collect::<rusqlite::Result<Vec<_>>>()?;
        words.sort_unstable();
        Ok(Some(words).filter(|words| words.len() <= MOST_WORDS))
    }
}
