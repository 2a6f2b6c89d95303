//! Says what is known of any item or place. Every surface renders this, and works no rule out again.

pub mod open_findings;
pub mod reanchor;
pub mod review;

pub mod records;
