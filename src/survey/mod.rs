//! The survey's rules. They decide which event to write, and refuse what is unsupported.
//!
//! Each write takes its arguments as one struct, which is also the tool's schema, and goes through
//! an [`entry::Entry`]. Each read goes through a [`reader::Reader`], which adds the warnings.

mod arrivals;
pub mod brief;
pub mod carrying;
pub mod challenges;
mod checks;
pub mod claims;
pub mod concerns;
pub mod contradictions;
mod digest;
pub mod entry;
pub mod findings;
mod fix_marks;
mod fixes;
mod gates;
pub mod ledger;
pub mod listing;
mod locus;
pub mod next_steps;
pub mod notes;
pub mod reader;
pub mod reconcile;
mod renames;
pub mod sarif;
pub mod seams;
pub mod sessions;
mod standing;
mod step;
pub mod subsystems;
pub mod terms;
mod tree;
pub mod why;
