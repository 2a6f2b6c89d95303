//! The order of hits within a tier.
//!
//! BM25 costs about a microsecond for each row, so it orders the best few hundred only. A larger
//! tier is first split by something cheaper: where the words stand, or which of them a row has.
//! Rows that nothing tells apart come by kind and id.

use std::collections::HashMap;

use rusqlite::{Row, params};

use super::{Expression, KINDS, Rows};
use crate::model::{Key, Kind, Result};
use crate::store::Store;

/// How many rows BM25 orders at most.
pub const SCORED_ROWS: usize = 500;

/// Up to this many rows are looked up one by one. More are picked out of the ids in order.
const LOOKED_UP_ROWS: usize = 100;

pub enum Tier {
    /// Rows that match an expression.
    All(Rows, Expression),
    /// Rows that match at least one of several.
    Any(Rows, Vec<Expression>),
    Unranked(Rows),
}

/// Sets of rows that rank alike, the best first.
type Ranks = Vec<Vec<i64>>;

impl Tier {
    pub fn rows(&self) -> &Rows {
        let (Tier::All(rows, _) | Tier::Any(rows, _) | Tier::Unranked(rows)) = self;
        rows
    }

    /// Appends the best of this tier to `keys`, until there are `wanted` or the tier is used up.
    pub fn extend(
        &self,
        store: &Store,
        kind: Option<Kind>,
        keys: &mut Vec<Key>,
        wanted: usize,
    ) -> Result<()> {
        if keys.len() >= wanted || self.rows().is_empty() {
            return Ok(());
        }
        for rank in self.ranks(store)? {
            if keys.len() < wanted {
                keys.extend(store.first_by_id(rank, kind, wanted - keys.len())?);
            }
        }
        Ok(())
    }

    fn ranks(&self, store: &Store) -> Result<Ranks> {
        let whole = || vec![self.rows().iter().copied().collect()];
        let is_small = self.rows().len() <= SCORED_ROWS;
        let (mut ranks, expression) = match self {
            Tier::Unranked(_) => return Ok(whole()),
            Tier::All(_, expression) if is_small => (whole(), Some(expression.clone())),
            Tier::Any(_, pieces) if is_small => (whole(), Expression::any(pieces.clone())),
            Tier::All(rows, expression) => (by_place(store, rows, expression)?, Some(expression.clone())),
            Tier::Any(rows, pieces) => (by_rarity(store, rows, pieces)?, Expression::any(pieces.clone())),
        };
        let mut scored = 0;
        let fitting = ranks.iter().take_while(|rank| {
            scored += rank.len();
            scored <= SCORED_ROWS
        });
        let (fitting, Some(expression)) = (fitting.count(), expression) else { return Ok(ranks) };
        let refined = by_bm25(store, ranks[..fitting].concat(), &expression)?;
        ranks.splice(..fitting, refined);
        Ok(ranks)
    }
}

/// First the rows with all words in the title, then those with all in the title and summary.
fn by_place(store: &Store, rows: &Rows, expression: &Expression) -> Result<Ranks> {
    let in_title = store.rows_matching(&expression.within("title"))?;
    let above_body = store.rows_matching(&expression.within("title summary"))?;
    let mut ranks = vec![Vec::new(); 3];
    for row in rows {
        let rank = if above_body.contains(row) { usize::from(!in_title.contains(row)) } else { 2 };
        ranks[rank].push(*row);
    }
    Ok(ranks)
}

/// First the rows that have the most and the rarest of the pieces.
fn by_rarity(store: &Store, rows: &Rows, pieces: &[Expression]) -> Result<Ranks> {
    let mut scores: HashMap<i64, f64> = HashMap::with_capacity(rows.len());
    for piece in pieces {
        let having = store.rows_matching(piece)?;
        let rarity = (1.0 + rows.len() as f64 / having.len().max(1) as f64).ln();
        having.intersection(rows).for_each(|row| *scores.entry(*row).or_default() -= rarity);
    }
    Ok(lowest_first(scores.into_iter().collect()))
}

fn by_bm25(store: &Store, rows: Vec<i64>, expression: &Expression) -> Result<Ranks> {
    if rows.len() < 2 {
        return Ok(vec![rows]);
    }
    // The `+` keeps SQLite from running the match anew for each row.
    let sql = "SELECT rowid, bm25(search_index, 8, 3, 1, 0) FROM search_index
        WHERE search_index MATCH ? AND +rowid IN (SELECT value FROM json_each(?))";
    let rows = serde_json::Value::from(rows).to_string();
    Ok(lowest_first(store.all(sql, params![expression, rows], |row| Ok((row.get(0)?, row.get(1)?)))?))
}

fn lowest_first(mut scores: Vec<(i64, f64)>) -> Ranks {
    scores.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    scores.chunk_by(|a, b| a.1 == b.1).map(|tied| tied.iter().map(|(row, _)| *row).collect()).collect()
}

/// Reads the columns `kind, id`.
pub fn read_key(row: &Row) -> rusqlite::Result<Option<Key>> {
    let id: String = row.get(1)?;
    Ok(Kind::parse(row.get_ref(0)?.as_str()?).map(|kind| Key::new(kind, id)))
}

impl Store {
    fn first_by_id(&self, rows: Vec<i64>, only: Option<Kind>, wanted: usize) -> Result<Vec<Key>> {
        let (mut keys, wanted) = (Vec::new(), wanted.min(rows.len()));
        if rows.len() <= LOOKED_UP_ROWS {
            for row in rows {
                keys.extend(self.key_of_row(row)?);
            }
            keys.sort_unstable();
            keys.truncate(wanted);
            return Ok(keys);
        }
        let rows: Rows = rows.into_iter().collect();
        let mut statement =
            self.conn.prepare_cached("SELECT row, id FROM entities WHERE kind = ? ORDER BY id")?;
        for kind in KINDS.into_iter().filter(|kind| only.is_none_or(|only| only == *kind)) {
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
}
