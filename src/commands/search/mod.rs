//! The commands that look things up by their wording.

mod everything;
mod records;

use super::{Context, Definition, Paging, Surface};
use crate::search::Hits;

pub const COMMANDS: &[Definition] =
    &[Definition::of::<everything::Search>(), Definition::of::<records::Query>()];

/// How many hits a person or an agent gets without asking for more.
const BEST: usize = 20;

fn limit(cx: &Context, paging: &Paging) -> usize {
    paging.limit.unwrap_or(if cx.surface() == Surface::Program { usize::MAX } else { BEST })
}

fn note_if_partial(cx: &Context, hits: &Hits) {
    if hits.are_partial() {
        cx.note("Nothing has all of those words; these hits have some of them.");
    }
}
