//! The order of hits within a tier.
//!
//! BM25 costs about a microsecond for each row, so it never orders more than a few hundred at once. A larger
//! tier is first split by something cheaper. Rows that nothing tells apart come by kind and id.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use crate::model::Result;
use crate::store::Store;
use crate::store::search_index::{Expression, Rows};

/// How many rows BM25 orders at most.
pub const SCORED_ROWS: usize = 500;

/// What one retriever found, with the expression by which BM25 orders it.
pub enum Tier {
    /// Rows that have all of the query.
    Whole(Rows, Option<Expression>),
    /// Rows that have some of it, each with its score.
    Partial(HashMap<i64, f64, RandomState>, Expression),
}

/// Rows that rank alike, with their score.
pub type Tie = (f64, Vec<i64>);

/// The weight of a word that `having` of `item_count` items have: BM25's inverse document frequency.
pub fn rarity(having: usize, item_count: usize) -> f64 {
    (1.0 + (item_count.saturating_sub(having) as f64 + 0.5) / (having as f64 + 0.5)).ln()
}

impl Tier {
    pub fn len(&self) -> usize {
        match self {
            Tier::Whole(rows, _) => rows.len(),
            Tier::Partial(scores, _) => scores.len(),
        }
    }

    pub fn contains(&self, row: i64) -> bool {
        match self {
            Tier::Whole(rows, _) => rows.contains(&row),
            Tier::Partial(scores, _) => scores.contains_key(&row),
        }
    }

    pub fn is_partial(&self) -> bool {
        matches!(self, Tier::Partial(..))
    }

    /// The best rows in order, as far as it takes to have `wanted` of them.
    pub fn best(&self, store: &Store, wanted: usize) -> Result<Vec<Tie>> {
        if wanted == 0 || self.len() == 0 {
            return Ok(Vec::new());
        }
        let ties = match self {
            Tier::Whole(rows, None) => vec![(1.0, rows.iter().copied().collect())],
            Tier::Whole(rows, Some(all)) => {
                rank_whole(store, rows, all)?.into_iter().map(|rows| (1.0, rows)).collect()
            }
            Tier::Partial(scores, any) => rank_partial(store, scores, any, wanted)?,
        };
        Ok(first_rows(ties, wanted))
    }
}

/// By BM25. Of many rows, it orders the best groups that fit into [`SCORED_ROWS`].
fn rank_whole(store: &Store, rows: &Rows, all: &Expression) -> Result<Vec<Vec<i64>>> {
    let mut groups = if rows.len() <= SCORED_ROWS {
        vec![rows.iter().copied().collect()]
    } else {
        by_column(store, rows, all)?
    };
    let mut scored = 0;
    let fitting = groups.iter().take_while(|group| {
        scored += group.len();
        scored <= SCORED_ROWS
    });
    let fitting = fitting.count();
    let best = groups[..fitting].concat();
    if best.len() > 1 {
        groups.splice(..fitting, lowest_first(store.bm25(&best, all)?).into_iter().map(|(_, rows)| rows));
    }
    Ok(groups)
}

/// First the rows with all words in the title, then those with all in the title and summary.
fn by_column(store: &Store, rows: &Rows, all: &Expression) -> Result<Vec<Vec<i64>>> {
    let in_title = store.rows_matching(&all.within("title"))?;
    let above_body = store.rows_matching(&all.within("title summary"))?;
    let mut groups = vec![Vec::new(); 3];
    for row in rows {
        let group = if above_body.contains(row) { usize::from(!in_title.contains(row)) } else { 2 };
        groups[group].push(*row);
    }
    Ok(groups)
}

/// By score, and rows of one score by BM25.
fn rank_partial(
    store: &Store,
    scores: &HashMap<i64, f64, RandomState>,
    any: &Expression,
    wanted: usize,
) -> Result<Vec<Tie>> {
    let groups = first_rows(lowest_first(scores.iter().map(|(row, score)| (*row, -score)).collect()), wanted);
    let is_scored = |rows: &[i64]| (2..=SCORED_ROWS).contains(&rows.len());
    let scored: Vec<i64> =
        groups.iter().filter(|(_, rows)| is_scored(rows)).flat_map(|(_, rows)| rows).copied().collect();
    let bm25: HashMap<i64, f64> =
        if scored.is_empty() { HashMap::new() } else { store.bm25(&scored, any)?.into_iter().collect() };
    let split = |(negated, rows): Tie| {
        let rows = rows.into_iter().map(|row| (row, bm25.get(&row).copied().unwrap_or_default()));
        lowest_first(rows.collect()).into_iter().map(move |(_, rows)| (-negated, rows))
    };
    Ok(groups.into_iter().flat_map(split).collect())
}

fn lowest_first(mut scores: Vec<(i64, f64)>) -> Vec<Tie> {
    scores.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    let tie = |tied: &[(i64, f64)]| (tied[0].1, tied.iter().map(|(row, _)| *row).collect());
    scores.chunk_by(|a, b| a.1 == b.1).map(tie).collect()
}

/// The ties that hold the first `wanted` rows.
fn first_rows(ties: Vec<Tie>, wanted: usize) -> Vec<Tie> {
    let mut taken = 0;
    let is_needed = |(_, rows): &Tie| {
        let before = taken;
        taken += rows.len();
        before < wanted
    };
    ties.into_iter().take_while(is_needed).collect()
}
