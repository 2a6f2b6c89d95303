//! The ways to find candidates for a query.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::hits::Hits;
use super::query::{Query, Term};
use super::ranking::{Tier, rarity};
use crate::format::tokenizer::is_ideographic;
use crate::model::Result;
use crate::store::search_index::{Expression, Rows};

/// A word is common if more than one item in this many has it, and more than [`FEW_ITEMS`] do.
const COMMON_SHARE: usize = 20;
const FEW_ITEMS: usize = 5;

pub trait Retriever {
    /// The candidates that are not yet among `found`. `None` if this way does not suit the query.
    fn retrieve(&self, found: &Hits, query: &Query) -> Result<Option<Tier>>;

    fn add_to(&self, hits: &mut Hits, query: &Query) -> Result<()> {
        let tier = self.retrieve(hits, query)?;
        hits.tiers.extend(tier);
        Ok(())
    }
}

/// Whatever passes the filter.
pub struct Everything;

impl Retriever for Everything {
    fn retrieve(&self, found: &Hits, _: &Query) -> Result<Option<Tier>> {
        Ok(Some(Tier::Whole(found.new_rows(None)?, None)))
    }
}

/// Every word, in any order and any form.
pub struct AllWords;

impl Retriever for AllWords {
    fn retrieve(&self, found: &Hits, query: &Query) -> Result<Option<Tier>> {
        let Some(all) = Expression::all(query.terms.iter().map(Term::expression)) else { return Ok(None) };
        Ok(Some(Tier::Whole(found.new_rows(Some(&all))?, Some(all))))
    }
}

/// The query as it was typed, found through the list of all known words.
pub struct Substring;

impl Retriever for Substring {
    fn retrieve(&self, found: &Hits, query: &Query) -> Result<Option<Tier>> {
        let (store, mut required) = (found.store, Vec::new());
        if let Some(word) = query.only_word() {
            if word.text.starts_with(is_ideographic) {
                return Ok(None);
            }
            if let Some(words) = store.other_words_holding(word)? {
                let Some(longer) = Expression::any_phrase(&words) else { return Ok(None) };
                return Ok(Some(Tier::Whole(holding(found, &longer, &word.text)?, Some(longer))));
            }
        } else {
            for fragment in &query.fragments {
                required.extend(store.words_holding(fragment)?.as_deref().and_then(Expression::any_phrase));
            }
        }
        let (required, mut rows) = (Expression::all(required), Rows::default());
        for row in store.rows_with_words(found.new_rows(required.as_ref())?, &query.words)? {
            if query.words == query.literal || store.row_has_literal(row, &query.literal)? {
                rows.insert(row);
            }
        }
        Ok(Some(Tier::Whole(rows, required)))
    }
}

/// Each of several words, as a part of some word.
pub struct PartsOfWords;

impl Retriever for PartsOfWords {
    fn retrieve(&self, found: &Hits, query: &Query) -> Result<Option<Tier>> {
        if query.terms.len() < 2 {
            return Ok(None);
        }
        let (mut required, mut rows) = (Vec::new(), None::<Rows>);
        for term in &query.terms {
            let mut forms = vec![term.expression()];
            let mut having = found.new_rows(forms.first())?;
            if let Some(fragment) = term.as_fragment()
                && let Some(words) = found.store.words_holding(&fragment)?
                && let Some(longer) = Expression::any_phrase(&words)
            {
                having.extend(holding(found, &longer, &fragment.text)?);
                forms.push(longer);
            }
            having.retain(|row| rows.as_ref().is_none_or(|rows| rows.contains(row)));
            if having.is_empty() {
                return Ok(None);
            }
            rows = Some(having);
            required.extend(Expression::any(forms));
        }
        Ok(rows.map(|rows| Tier::Whole(rows, Expression::all(required))))
    }
}

/// The rows that match `longer` and really hold `fragment`. A match alone is not enough: it goes by
/// stems, and the word that held the fragment may have left the base.
fn holding(found: &Hits, longer: &Expression, fragment: &str) -> Result<Rows> {
    found.store.rows_with_words(found.new_rows(Some(longer))?, fragment)
}

/// Any of several words.
pub struct AnyWord;

impl Retriever for AnyWord {
    fn retrieve(&self, found: &Hits, query: &Query) -> Result<Option<Tier>> {
        partial_hits(found, query, |_| true)
    }
}

/// An uncommon word, or two that are not everyday ones.
pub struct AnyTellingWord;

impl Retriever for AnyTellingWord {
    fn retrieve(&self, found: &Hits, query: &Query) -> Result<Option<Tier>> {
        partial_hits(found, query, |shared| shared.uncommon > 0 || shared.common > 1)
    }
}

/// What one item shares with the query. Everyday words add to the weight alone.
#[derive(Default)]
struct Shared {
    weight: f64,
    uncommon: usize,
    common: usize,
}

fn partial_hits(found: &Hits, query: &Query, is_enough: impl Fn(&Shared) -> bool) -> Result<Option<Tier>> {
    let any = Expression::any(query.pieces.iter().map(Term::expression));
    let Some(any) = any.filter(|_| query.pieces.len() > 1) else { return Ok(None) };
    let mut items: HashMap<i64, Shared, RandomState> =
        found.new_rows(Some(&any))?.into_iter().map(|row| (row, Shared::default())).collect();
    let (item_count, mut full_weight) = (found.store.indexed_count()?, 0.0);
    for term in query.pieces.iter().chain(&query.identifiers) {
        let having = found.store.rows_matching(&term.expression())?;
        let weight = rarity(having.len(), item_count);
        let (is_telling, is_common) =
            (!term.is_everyday(), having.len() > FEW_ITEMS.max(item_count / COMMON_SHARE));
        full_weight += weight;
        for row in having {
            let Some(shared) = items.get_mut(&row) else { continue };
            shared.weight += weight;
            shared.common += usize::from(is_telling && is_common);
            shared.uncommon += usize::from(is_telling && !is_common);
        }
    }
    let enough = items.into_iter().filter(|(_, shared)| is_enough(shared));
    Ok(Some(Tier::Partial(enough.map(|(row, shared)| (row, shared.weight / full_weight)).collect(), any)))
}
