//! The survey's rules. They decide which event to write, and refuse what is unsupported.
//!
//! Each write takes its arguments as one struct, which is also the tool's schema, and goes through
//! a [`write::SurveyWrite`].

mod archived;
pub mod arguments;
pub mod carrying;
pub mod challenges;
pub mod claims;
pub mod concerns;
pub mod contradictions;
pub mod findings;
mod fix_marks;
mod fixes;
pub mod gates;
pub mod import;
pub mod ledger;
pub mod narratives;
pub mod next_step;
pub mod notes;
pub mod reconcile;
mod renames;
pub mod sarif;
pub mod seams;
pub mod sessions;
pub mod subsystems;
pub mod terms;
pub mod tree;
pub mod write;
