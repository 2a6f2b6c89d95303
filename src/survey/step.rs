//! The former name, until its callers have moved.

pub use super::next_step::{NextStep as Step, citations, one_of};
