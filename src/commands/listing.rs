//! Cutting a listing to what was asked for, or to what an agent's context can take.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Context, Reply, Surface};
use crate::model::limits::LISTING_BYTES;
use crate::model::{Error, Result};

/// The arguments of every listing, for `#[serde(flatten)]`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// At most this many.
    pub limit: Option<usize>,
    /// Where an earlier reply left off.
    pub cursor: Option<String>,
}

impl Paging {
    /// How many items come before this page.
    pub fn skip(&self) -> Result<usize> {
        self.cursor.as_deref().map_or(Ok(0), |cursor| {
            cursor.parse().map_err(|_| {
                Error::invalid(
                    format!("{cursor:?} is no cursor"),
                    "Pass the cursor of the previous reply, or none.",
                )
            })
        })
    }
}

#[derive(Debug, Serialize)]
pub struct Page {
    pub items: Vec<Value>,
    pub total: usize,
    pub next_cursor: Option<String>,
}

impl Page {
    /// What to tell a caller whose listing was cut.
    pub fn cut_note(&self) -> Option<String> {
        let (shown, total) = (self.items.len(), self.total);
        let cursor = self.next_cursor.as_ref()?;
        Some(format!("{shown} of {total} shown. For the rest, repeat the call with cursor \"{cursor}\"."))
    }

    /// The items as a bare array, with any cut said in a note.
    pub fn into_array(self) -> Reply {
        let note = self.cut_note();
        Reply::of_json(self.items.into()).with_notes(note)
    }
}

impl Context<'_> {
    /// One page of `all`. Only the items on it are passed to `serve`.
    pub fn page<T>(
        &self,
        paging: &Paging,
        all: Vec<T>,
        serve: impl FnMut(T) -> Result<Value>,
    ) -> Result<Page> {
        self.page_from(paging, all.len(), all.into_iter().skip(paging.skip()?).map(serve))
    }

    /// One page of `total` items, where `rest` starts at the cursor.
    pub fn page_from(
        &self,
        paging: &Paging,
        total: usize,
        rest: impl IntoIterator<Item = Result<Value>>,
    ) -> Result<Page> {
        let is_bounded = self.surface() == Surface::Mcp && paging.limit.is_none();
        let (mut items, mut bytes) = (Vec::new(), 0);
        for item in rest.into_iter().take(paging.limit.unwrap_or(usize::MAX)) {
            let item = item?;
            if is_bounded {
                bytes += serde_json::to_vec(&item).map_or(0, |text| text.len() + 1);
                if bytes > LISTING_BYTES - 200 && !items.is_empty() {
                    break;
                }
            }
            items.push(item);
        }
        let next = paging.skip()?.saturating_add(items.len());
        Ok(Page { items, total, next_cursor: (next < total).then(|| next.to_string()) })
    }
}
