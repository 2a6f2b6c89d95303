//! The survey's rules. They decide which event to write, and refuse what is unsupported.
//!
//! Each write takes its arguments as one struct, which is also the tool's schema, and goes through
//! a [`write::SurveyWrite`]. Each read goes through a [`reader::Reader`], which adds the warnings.

pub mod arguments;
mod arrivals;
pub mod brief;
pub mod carrying;
pub mod challenges;
#[allow(dead_code)]
mod checks;
pub mod claims;
pub mod concerns;
pub mod contradictions;
mod digest;
#[allow(dead_code)]
pub mod entry;
pub mod findings;
mod fix_marks;
mod fixes;
pub mod gates;
pub mod ledger;
pub mod listing;
mod locus;
pub mod next_step;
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
pub mod tree;
pub mod why;
pub mod write;
