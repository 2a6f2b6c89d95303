//! What a search has found.

use super::ranking::Tier;
use crate::model::{Key, Kind, Result};
use crate::store::Store;
use crate::store::search_index::{Expression, Facet, Rows};

/// What a hit has to be, besides holding the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter<'a> {
    pub kind: Option<Kind>,
    pub type_name: Option<&'a str>,
    /// It must have all of these.
    pub tags: &'a [String],
}

/// An item that was found.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub key: Key,
    /// The share of the query that it has, from 0 to 1, with rare words weighing more.
    pub score: f64,
    /// Whether it has only some of the query.
    pub is_partial: bool,
}

/// All hits of one search. They are put in order only as far as they are read.
pub struct Hits<'a> {
    pub(super) store: &'a Store,
    filter: Filter<'a>,
    pub(super) tiers: Vec<Tier>,
}

impl<'a> Hits<'a> {
    pub(super) fn none(store: &'a Store, filter: Filter<'a>) -> Self {
        Self { store, filter, tiers: Vec::new() }
    }

    pub fn total(&self) -> usize {
        self.tiers.iter().map(Tier::len).sum()
    }

    /// Whether there are hits, and none has all of the words.
    pub fn are_partial(&self) -> bool {
        self.tiers.iter().find(|tier| tier.len() > 0).is_some_and(Tier::is_partial)
    }

    /// The hits from number `skipped` on, best first. The order depends on the base's content alone.
    pub fn candidates(&self, skipped: usize, limit: usize) -> Result<Vec<Candidate>> {
        let (mut best, wanted) = (Vec::new(), skipped.saturating_add(limit));
        for tier in &self.tiers {
            for (score, rows) in tier.best(self.store, wanted - best.len())? {
                let keys = self.store.first_keys(&rows, self.filter.kind, wanted - best.len())?;
                best.extend(keys.into_iter().map(|key| Candidate {
                    key,
                    score,
                    is_partial: tier.is_partial(),
                }));
            }
        }
        Ok(best.into_iter().skip(skipped).collect())
    }

    /// The keys of the [candidates](Hits::candidates).
    pub fn page(&self, skipped: usize, limit: usize) -> Result<Vec<Key>> {
        Ok(self.candidates(skipped, limit)?.into_iter().map(|candidate| candidate.key).collect())
    }

    pub fn contains(&self, key: &Key) -> Result<bool> {
        Ok(self.store.row_of(key)?.is_some_and(|row| self.has_row(row)))
    }

    fn has_row(&self, row: i64) -> bool {
        self.tiers.iter().any(|tier| tier.contains(row))
    }

    /// The rows that pass the filter, match `expression` and are no hits yet.
    pub(super) fn new_rows(&self, expression: Option<&Expression>) -> Result<Rows> {
        let Filter { kind, type_name, tags } = self.filter;
        let facets = type_name.map(Facet::Type).into_iter().chain(tags.iter().map(|tag| Facet::Tag(tag)));
        let required = expression.cloned().into_iter().chain(facets.map(Expression::facet));
        let mut rows = self.store.rows_matching(&Expression::of_kind(Expression::all(required), kind))?;
        rows.retain(|row| !self.has_row(*row));
        Ok(rows)
    }
}
