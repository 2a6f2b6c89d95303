//! The full-text index: what it holds, how it follows the entities, and the questions that it answers.
//!
//! Which of those to ask for a query, and how to order the answers, is decided in [`crate::search`].

mod document;
mod expression;
mod indexing;
mod lookup;
#[cfg(test)]
pub mod tests;
mod words;

pub use document::{Columns, Document, Facet, SEARCHED_KINDS};
pub use expression::Expression;
pub(super) use indexing::{INDEXED_ENTITIES, Pending, clear, flush, index, remove};
pub use lookup::Rows;
