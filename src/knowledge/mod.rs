//! Says what is known of any item or place. Every surface renders this, and works no rule out again.
//!
//! One [`Knowledge`] serves one call. Of an [`Item`](crate::model::Item) it gives the citations, state,
//! warnings and links; of a [`Place`](place::Place), the items that are about it and the survey's coverage.
//! `why`, briefs, listings, next steps and reviews are put together from those.

pub mod amendments;
pub mod brief;
pub mod by_id;
mod checks;
mod code_groups;
pub mod coverage;
mod covering;
mod dependencies;
pub mod digest;
pub mod drift_report;
pub mod file_tree;
pub mod for_file;
pub mod history;
pub mod links;
pub mod listing;
pub mod matches;
mod moved_in;
pub mod next_steps;
pub mod open_findings;
pub mod pinned;
pub mod place;
pub mod progress;
pub mod reader;
pub mod reanchor;
pub mod records;
pub mod related;
pub mod review;
pub mod similar;
pub mod start;
mod state;
pub mod summary;
mod warnings;
pub mod why;

pub use reader::Knowledge;
pub use state::State;
