//! Full-text search over records, claims, findings and terms.
//!
//! Hits come in tiers, and a better tier comes whole before a worse one:
//!
//! 1. every word of the query, in any order and any form;
//! 2. the query as a substring, found through the list of all known words;
//! 3. only if there is no such hit: every word as a part of some word;
//! 4. only if there is still none: any of the words.

mod annex;
mod document;
mod expression;
mod indexing;
mod ranking;
#[cfg(test)]
mod tests;
mod words;

use std::collections::HashSet;

pub use annex::Annex;
pub use document::Columns;
use document::{Document, Facet};
use expression::Expression;
use foldhash::fast::RandomState;
pub use indexing::{INDEXED_ENTITIES, Pending, clear, columns, flush, index, remove};
use ranking::Tier;

use super::Store;
use crate::format::terms::{self, Query};
use crate::model::{Fields, Key, Kind, Result};

/// The kinds that are searched.
pub const KINDS: [Kind; 4] = [Kind::Record, Kind::Claim, Kind::Finding, Kind::Term];

/// Rows of `entities`, which are also those of the index.
type Rows = HashSet<i64, RandomState>;

/// What a hit has to be, besides holding the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter<'a> {
    pub kind: Option<Kind>,
    pub type_name: Option<&'a str>,
    pub tag: Option<&'a str>,
}

/// All hits of one search. They are put in order only as far as they are [read](Hits::page).
pub struct Hits<'a> {
    store: &'a Store,
    filter: Filter<'a>,
    tiers: Vec<Tier>,
}

impl Store {
    /// A query without text finds everything.
    pub fn search<'a>(&'a self, query: &Query, filter: Filter<'a>) -> Result<Hits<'a>> {
        let mut hits = Hits { store: self, filter, tiers: Vec::new() };
        if query.literal.is_empty() {
            hits.tiers.push(Tier::Unranked(hits.matching(None)?));
            return Ok(hits);
        }
        hits.add_matches(Expression::all(query.terms.iter().map(Expression::term)))?;
        hits.add_substrings(query)?;
        if hits.total() == 0 && query.terms.len() > 1 {
            hits.add_parts_of_words(query)?;
        }
        if hits.total() == 0 && query.pieces.len() > 1 {
            let pieces: Vec<Expression> = query.pieces.iter().map(Expression::term).collect();
            let rows = hits.matching(Expression::any(pieces.iter().cloned()).as_ref())?;
            hits.tiers.push(Tier::Any(rows, pieces));
        }
        Ok(hits)
    }

    fn rows_matching(&self, expression: &Expression) -> Result<Rows> {
        self.all("SELECT rowid FROM search_index WHERE search_index MATCH ?", [expression], |row| row.get(0))
    }

    /// Those of `rows` in whose indexed words `words` is a substring.
    fn rows_with_words(&self, rows: Rows, words: &str) -> Result<Vec<i64>> {
        if rows.is_empty() || words.is_empty() {
            return Ok(rows.into_iter().collect());
        }
        let sql = "SELECT rowid FROM search_index WHERE rowid IN (SELECT value FROM json_each(?1))
            AND (instr(title, ?2) OR instr(summary, ?2) OR instr(body, ?2))";
        self.all(sql, [&serde_json::Value::from_iter(rows).to_string(), words], |row| row.get(0))
    }

    fn key_of_row(&self, row: i64) -> Result<Option<Key>> {
        let key = self.first("SELECT kind, id FROM entities WHERE row = ?", [row], ranking::read_key)?;
        Ok(key.flatten())
    }

    /// The fields that are served for a hit: for a record, those of its working copy.
    fn served_fields(&self, key: &Key) -> Result<Option<Fields>> {
        Ok(match key.kind {
            Kind::Record => self.record(&key.id)?.map(|record| record.fields),
            kind => self.entity(kind, &key.id)?.map(|entity| entity.fields),
        })
    }
}

impl Hits<'_> {
    pub fn total(&self) -> usize {
        self.tiers.iter().map(|tier| tier.rows().len()).sum()
    }

    /// Whether nothing has all of the words, so that these hits have only some.
    pub fn are_partial(&self) -> bool {
        matches!(self.tiers.last(), Some(Tier::Any(rows, _)) if !rows.is_empty())
    }

    /// The hits from number `skipped` on, best first. The order depends on the base's content alone.
    pub fn page(&self, skipped: usize, limit: usize) -> Result<Vec<Key>> {
        let (mut keys, wanted) = (Vec::new(), skipped.saturating_add(limit));
        for tier in &self.tiers {
            tier.extend(self.store, self.filter.kind, &mut keys, wanted)?;
        }
        Ok(keys.into_iter().skip(skipped).take(limit).collect())
    }

    pub fn contains(&self, key: &Key) -> Result<bool> {
        Ok(self.store.row_of(key)?.is_some_and(|row| self.has_row(row)))
    }

    fn has_row(&self, row: i64) -> bool {
        self.tiers.iter().any(|tier| tier.rows().contains(&row))
    }

    /// The rows that pass the filter, match `expression` and are no hits yet.
    fn matching(&self, expression: Option<&Expression>) -> Result<Rows> {
        let Filter { kind, type_name, tag } = self.filter;
        let facets = [type_name.map(Facet::Type), tag.map(Facet::Tag)].into_iter().flatten();
        let required = expression.cloned().into_iter().chain(facets.map(Expression::facet));
        let mut rows = self.store.rows_matching(&Expression::of_kind(Expression::all(required), kind))?;
        rows.retain(|row| !self.has_row(*row));
        Ok(rows)
    }

    fn add_matches(&mut self, expression: Option<Expression>) -> Result<()> {
        if let Some(expression) = expression {
            self.tiers.push(Tier::All(self.matching(Some(&expression))?, expression));
        }
        Ok(())
    }

    fn add_substrings(&mut self, query: &Query) -> Result<()> {
        let mut required = Vec::new();
        if let Some(word) = query.only_word() {
            if word.text.starts_with(terms::is_ideographic) {
                return Ok(());
            }
            if let Some(words) = self.store.other_words_holding(word)? {
                let Some(longer) = Expression::any_word(words) else { return Ok(()) };
                let rows = self.holding(&longer, &word.text)?;
                self.tiers.push(Tier::All(rows, longer));
                return Ok(());
            }
        } else {
            for fragment in &query.fragments {
                required.extend(self.store.words_holding(fragment)?.and_then(Expression::any_word));
            }
        }
        let candidates = Expression::all(required);
        let mut rows = Rows::default();
        for row in self.store.rows_with_words(self.matching(candidates.as_ref())?, &query.words)? {
            if query.words == query.literal || self.holds_literal(row, &query.literal)? {
                rows.insert(row);
            }
        }
        self.tiers.push(match candidates {
            Some(candidates) => Tier::All(rows, candidates),
            None => Tier::Unranked(rows),
        });
        Ok(())
    }

    /// The rows that match `longer` and really hold `fragment`. A match alone is not enough: it goes by
    /// stems, and the word that held the fragment may have left the base.
    fn holding(&self, longer: &Expression, fragment: &str) -> Result<Rows> {
        Ok(self.store.rows_with_words(self.matching(Some(longer))?, fragment)?.into_iter().collect())
    }

    fn holds_literal(&self, row: i64, literal: &str) -> Result<bool> {
        let Some(key) = self.store.key_of_row(row)? else { return Ok(false) };
        let fields = self.store.served_fields(&key)?.unwrap_or_default();
        let document = Document::of(key.kind, &key.id, &fields);
        Ok(document.texts().any(|text| terms::fold(text).contains(literal)))
    }

    fn add_parts_of_words(&mut self, query: &Query) -> Result<()> {
        let (mut required, mut rows) = (Vec::new(), None::<Rows>);
        for term in &query.terms {
            let mut forms = vec![Expression::term(term)];
            let mut having = self.matching(forms.first())?;
            if let Some(fragment) = term.as_fragment()
                && let Some(longer) = self.store.words_holding(&fragment)?.and_then(Expression::any_word)
            {
                having.extend(self.holding(&longer, &fragment.text)?);
                forms.push(longer);
            }
            having.retain(|row| rows.as_ref().is_none_or(|rows| rows.contains(row)));
            rows = Some(having);
            required.extend(Expression::any(forms));
        }
        self.tiers.extend(rows.zip(Expression::all(required)).map(|(rows, all)| Tier::All(rows, all)));
        Ok(())
    }
}
