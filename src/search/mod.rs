//! Finding items by their wording.
//!
//! A [`Query`] is what was typed, as words. Each retriever finds candidates for it in one way, and gives
//! them as a tier. A better tier comes whole before a worse one, and `ranking` orders each.

mod hits;
mod query;
mod ranking;
mod retrievers;
pub mod similarity;
mod snippet;
#[cfg(test)]
mod tests;

pub use hits::{Candidate, Filter, Hits};
pub use query::{IRREGULAR, Query, STOP_WORDS};
use retrievers::{AllWords, AnyTellingWord, AnyWord, Everything, PartsOfWords, Retriever, Substring};
pub use snippet::{opening, snippet};

use crate::model::Result;
use crate::store::Store;

/// The items that have all of the query, or else those that have some of it. Without text, all items.
pub fn find<'a>(store: &'a Store, query: &Query, filter: Filter<'a>) -> Result<Hits<'a>> {
    let mut hits = whole_hits(store, query, filter)?;
    if hits.total() == 0 {
        AnyWord.add_to(&mut hits, query)?;
    }
    Ok(hits)
}

/// The items that have all of the query, and after them those that have some of it.
pub fn find_with_partial<'a>(store: &'a Store, query: &Query, filter: Filter<'a>) -> Result<Hits<'a>> {
    let mut hits = whole_hits(store, query, filter)?;
    AnyWord.add_to(&mut hits, query)?;
    Ok(hits)
}

/// The best `limit` items for a task or a question: those that have all of it, then those that share more
/// with it than a common word.
pub fn relevant(store: &Store, query: &Query, limit: usize) -> Result<Vec<Candidate>> {
    let mut hits = whole_hits(store, query, Filter::default())?;
    AnyTellingWord.add_to(&mut hits, query)?;
    hits.candidates(0, limit)
}

fn whole_hits<'a>(store: &'a Store, query: &Query, filter: Filter<'a>) -> Result<Hits<'a>> {
    let mut hits = Hits::none(store, filter);
    if query.literal.is_empty() {
        Everything.add_to(&mut hits, query)?;
        return Ok(hits);
    }
    AllWords.add_to(&mut hits, query)?;
    Substring.add_to(&mut hits, query)?;
    if hits.total() == 0 {
        PartsOfWords.add_to(&mut hits, query)?;
    }
    Ok(hits)
}
