//! The commands that look things up by their wording.

mod everything;
mod records;

use super::{Context, Definition, Paging};
use crate::search::Hits;

pub const COMMANDS: &[Definition] =
    &[Definition::of::<everything::Search>(), Definition::of::<records::Query>()];

fn limit(cx: &Context, paging: &Paging) -> usize {
    paging.limit.or(cx.caller().queries.limit).unwrap_or(usize::MAX)
}

fn note_if_partial(cx: &Context, hits: &Hits) {
    if hits.are_partial() {
        cx.note("Nothing has all of those words; these hits have some of them.");
    }
}
