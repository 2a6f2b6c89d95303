//! Symbols, citations and where they have moved.
//!
//! [`Workspace::cite`] checks a citation and keeps its text with marks that tell it from its
//! look-alikes. [`Workspace::judge`] finds it again from those alone: first in its own file
//! (`locate`), then in the others (`search`). Git only speeds that up and rules out old copies.

mod anchors;
mod arrival;
mod candidates;
mod checkout;
mod cite;
mod diff;
mod digest;
mod disk;
mod excerpt;
mod filters;
mod judge;
mod language;
mod layout;
mod locate;
mod paths;
mod search;
mod source;
mod successor;
mod symbols;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod tokens;
mod versions;
mod words;
mod workspace;

pub use anchors::{AnchorDrift, baselines_of};
pub use language::Language;
pub use source::Source;
pub use words::{FileWords, cited_words};
pub use workspace::Workspace;

pub use crate::model::cited::{Citation, Cited, Drift, DriftState, LineRange, Location};
