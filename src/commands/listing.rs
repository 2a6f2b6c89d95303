//! Cutting a listing to what was asked for, or to what an agent's context can take.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Context;
use crate::model::{Error, Result};
use crate::render::Page;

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

impl Context<'_> {
    /// One page of `all`. Only the items on it are passed to `serve`.
    pub fn page<S, T: Serialize>(
        &self,
        paging: &Paging,
        all: Vec<S>,
        serve: impl FnMut(S) -> Result<T>,
    ) -> Result<Page<T>> {
        self.page_from(paging, all.len(), all.into_iter().skip(paging.skip()?).map(serve))
    }

    /// One page of `total` items, where `rest` starts at the cursor.
    pub fn page_from<T: Serialize>(
        &self,
        paging: &Paging,
        total: usize,
        rest: impl IntoIterator<Item = Result<T>>,
    ) -> Result<Page<T>> {
        let most = self.budget().page_bytes(paging.limit.is_some());
        let (mut items, mut bytes) = (Vec::new(), 0);
        for item in rest.into_iter().take(paging.limit.unwrap_or(usize::MAX)) {
            let item = item?;
            if let Some(most) = most {
                bytes += serde_json::to_vec(&item).map_or(0, |text| text.len() + 1);
                if bytes > most - 200 && !items.is_empty() {
                    break;
                }
            }
            items.push(item);
        }
        let next = paging.skip()?.saturating_add(items.len());
        Ok(Page { items, total, next_cursor: (next < total).then(|| next.to_string()) })
    }
}
