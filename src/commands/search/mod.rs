//! The commands that look things up by their wording.

mod everything;
mod records;
mod with_similar;

pub use with_similar::WithSimilar;

use super::{Context, Definition, Paging};

pub const COMMANDS: &[Definition] =
    &[Definition::of::<everything::Search>(), Definition::of::<records::Query>()];

const ONLY_PARTIAL: &str = "Nothing has all of those words; these hits have some of them.";

fn limit(cx: &Context, paging: &Paging) -> usize {
    paging.limit.or(cx.caller().queries.limit).unwrap_or(usize::MAX)
}
