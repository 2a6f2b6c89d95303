//! Reading the index.

use std::collections::HashSet;

use foldhash::fast::RandomState;
use rusqlite::params;
use serde_json::Value;

use super::document::{Document, SEARCHED_KINDS};
use super::expression::Expression;
use crate::format::tokenizer;
use crate::model::{Key, Kind, Result};
use crate::store::Store;

/// Rows of `entities`, which are also those of the index. They differ from clone to clone.
pub type Rows = HashSet<i64, RandomState>;

/// Up to this many rows are looked up one by one. More are picked out of the ids in order.
const LOOKED_UP_ROWS: usize = 100;

impl Store {
    /// How many items the index holds.
    pub fn indexed_count(&self) -> Result<usize> {
        // FTS5 would count its own table by reading all of the text.
        self.count("SELECT count(*) FROM search_index_docsize", [])
    }

    pub fn rows_matching(&self, expression: &Expression) -> Result<Rows> {
        self.all("SELECT rowid FROM search_index WHERE search_index MATCH ?", [expression], |row| row.get(0))
    }

    /// The `limit` rows that were entered last among those that match. FTS5 reads no further than that.
    pub fn last_rows_matching(&self, expression: &Expression, limit: usize) -> Result<Vec<i64>> {
        let sql = "SELECT rowid FROM search_index WHERE search_index MATCH ? ORDER BY rowid DESC LIMIT ?";
        self.all(sql, params![expression, limit as i64], |row| row.get(0))
    }

    /// Those of `rows` in whose indexed words `words` is a substring.
    pub fn rows_with_words(&self, rows: Rows, words: &str) -> Result<Rows> {
        if rows.is_empty() || words.is_empty() {
            return Ok(rows);
        }
        let sql = "SELECT rowid FROM search_index WHERE rowid IN (SELECT value FROM json_each(?1))
            AND (instr(title, ?2) OR instr(summary, ?2) OR instr(body, ?2))";
        self.all(sql, [&Value::from_iter(rows).to_string(), words], |row| row.get(0))
    }

    /// Whether the searched text of a row, [folded](tokenizer::fold), holds `literal` with its punctuation.
    pub fn row_has_literal(&self, row: i64, literal: &str) -> Result<bool> {
        let Some(key) = self.key_of_row(row)? else { return Ok(false) };
        let has_it =
            |document: Document| document.texts().any(|text| tokenizer::fold(text).contains(literal));
        Ok(match key.kind {
            Kind::Record => self
                .record(&key.id)?
                .is_some_and(|record| has_it(Document::of_record(&key.id, &record.fields))),
            _ => self
                .survey_entity(&key)?
                .is_some_and(|one| Document::of_survey(&key.id, &one).is_some_and(has_it)),
        })
    }

    /// The BM25 score of each of `rows` that matches. The lower, the better.
    pub fn bm25(&self, rows: &[i64], expression: &Expression) -> Result<Vec<(i64, f64)>> {
        // The `+` keeps SQLite from running the match anew for each row.
        let sql = "SELECT rowid, bm25(search_index, 8, 3, 1, 0) FROM search_index
            WHERE search_index MATCH ? AND +rowid IN (SELECT value FROM json_each(?))";
        self.all(sql, params![expression, Value::from(rows).to_string()], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }

    /// The first `wanted` of `rows`, by kind and id. If all are of one kind, `only` saves looking at others.
    pub fn first_keys(&self, rows: &[i64], only: Option<Kind>, wanted: usize) -> Result<Vec<Key>> {
        let (mut keys, wanted) = (Vec::new(), wanted.min(rows.len()));
        if rows.len() <= LOOKED_UP_ROWS {
            for row in rows {
                keys.extend(self.key_of_row(*row)?);
            }
            keys.sort_unstable();
            keys.truncate(wanted);
            return Ok(keys);
        }
        let rows: Rows = rows.iter().copied().collect();
        let mut statement =
            self.conn.prepare_cached("SELECT row, id FROM entities WHERE kind = ? ORDER BY id")?;
        for kind in SEARCHED_KINDS.into_iter().filter(|kind| only.is_none_or(|only| only == *kind)) {
            let mut entities = statement.query([kind.as_str()])?;
            while keys.len() < wanted
                && let Some(entity) = entities.next()?
            {
                if rows.contains(&entity.get(0)?) {
                    keys.push(Key::new(kind, entity.get::<_, String>(1)?));
                }
            }
        }
        Ok(keys)
    }

    pub fn key_of_row(&self, row: i64) -> Result<Option<Key>> {
        let key = self.first("SELECT kind, id FROM entities WHERE row = ?", [row], |row| {
            let id: String = row.get(1)?;
            Ok(Kind::parse(row.get_ref(0)?.as_str()?).map(|kind| Key::new(kind, id)))
        })?;
        Ok(key.flatten())
    }
}
