//! Turns typed results into text for people and agents. It decides nothing.

mod catalog;
pub mod context_block;
pub mod doctor;
pub mod hook;
pub mod impact;
pub mod log;
pub mod opening;
mod output;
mod pack;
mod page;
pub mod review;
pub mod rows;
pub mod sarif;
pub mod terminal;

pub use output::{Markdown, Output, Text};
pub use page::{List, ListItem, Page, is_cut_note};
