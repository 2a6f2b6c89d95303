//! The items of all bases that match some words.

use schemars::JsonSchema;
use serde::Serialize;

use super::pinned::{Match, merge};
use super::reader::Knowledge;
use super::state::State;
use crate::model::{Item, Kind, Result, Warning};
use crate::search::{self, Filter, Hits, Query, opening, snippet};

/// An item that `search` found.
#[derive(Serialize, JsonSchema)]
pub struct SearchHit {
    #[schemars(with = "String")]
    pub kind: Kind,
    pub id: String,
    pub title: Option<String>,
    /// The stretch of its text that has the most of the query.
    pub snippet: String,
    pub standing: State,
    pub warnings: Vec<Warning>,
    /// It has only some of the words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The pinned base that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
}

impl Knowledge<'_> {
    /// The first `wanted` items that have any of the query's words, and how many there are in all.
    pub fn search(&self, query: &Query, filter: Filter, wanted: usize) -> Result<(Vec<Match>, usize)> {
        let hits = self.bases().map(|one| search::find_with_partial(one.base.store(), query, filter));
        let hits: Vec<Hits> = hits.collect::<Result<_>>()?;
        let mut best = merge(hits.iter().map(|hits| hits.candidates(0, wanted)).collect::<Result<_>>()?);
        best.truncate(wanted);
        Ok((best, hits.iter().map(Hits::total).sum()))
    }

    /// The items that share more with a task than a common word, best first.
    pub fn relevant(&self, task: &str) -> Result<Vec<Match>> {
        let query = Query::new(task);
        let by_base = self.bases().map(|one| search::relevant(one.base.store(), &query, usize::MAX));
        Ok(merge(by_base.collect::<Result<_>>()?))
    }

    pub fn search_hit(&self, query: &Query, found: &Match) -> Result<SearchHit> {
        let (owner, item) = self.load(&found.item)?;
        let snippet = match &item {
            Item::Record(record) => {
                // A decision's body starts by repeating its title, which the hit shows anyway.
                let body = record.body().replacen(&format!("\n\n{}\n", item.title()), "\n", 1);
                snippet(query, &[item.description().unwrap_or_default(), &body])
            }
            Item::Survey(..) => snippet(query, &[item.description().unwrap_or(item.title())]),
        };
        Ok(SearchHit {
            kind: item.kind(),
            id: item.id().to_owned(),
            title: Some(item.title()).filter(|title| *title != item.id()).map(opening),
            snippet,
            standing: owner.state(&item)?,
            warnings: owner.warnings(&item)?,
            partial: found.is_partial,
            base: owner.name.map(str::to_owned),
        })
    }
}
