//! Symbols, citations and where they have moved.
//!
//! [`Workspace::cite`] checks a citation and keeps its text with marks: hashes that tell it from
//! similar code. [`Workspace::judge`] finds it again from those alone: first in its own file
//! (`locate`), then in the others (`search`). Git only speeds that up and rules out old copies.

mod anchors;
mod call_cache;
mod candidates;
mod changed_in;
mod checkout;
mod checks;
mod cite;
mod content;
mod diff;
mod digest;
mod disk;
mod excerpt;
mod filters;
mod first_release;
mod guesses;
mod judge;
mod languages;
mod locate;
mod moved_into;
mod nearby;
mod overloads;
mod paths;
mod resolve;
mod scope;
mod search;
mod source;
mod successor;
mod symbols;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod unparsed;
mod versions;
mod walk;
mod word_filter;
mod words;
mod workspace;

pub use anchors::{AnchorDrift, baselines_of};
pub use checks::{Checker, CountsFile};
pub use diff::unified as unified_diff;
pub use source::Source;
pub use syntax::language::Language;
pub use words::{FileWords, cited_words};
pub use workspace::Workspace;

pub use crate::model::cited::{Citation, Cited, Drift, DriftState, LineRange, Location};
