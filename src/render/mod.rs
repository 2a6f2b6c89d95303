//! Turns typed results into text for people and agents. It decides nothing.

mod output;
mod page;
pub mod review;
pub mod sarif;
pub mod terminal;

pub use output::{Output, Text};
pub use page::{List, ListItem, Page, is_cut_note};
