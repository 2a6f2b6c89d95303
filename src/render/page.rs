//! One page of a listing, and how it says that there is more.

use std::panic::RefUnwindSafe;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::Output;
use super::terminal::Printer;

const FOR_THE_REST: &str = "For the rest, repeat the call with cursor";

/// Whether `note` is one that [`Page::cut_note`] gave.
pub fn is_cut_note(note: &str) -> bool {
    note.starts_with(|first: char| first.is_ascii_digit()) && note.contains(FOR_THE_REST)
}

/// Some of a listing's items.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PageOf{T}")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The number of items on all pages.
    pub total: usize,
    /// The `cursor` that gives the next page.
    pub next_cursor: Option<String>,
}

impl<T> Page<T> {
    /// What to tell a caller whose listing was cut.
    pub fn cut_note(&self) -> Option<String> {
        let (shown, total) = (self.items.len(), self.total);
        let cursor = self.next_cursor.as_ref()?;
        Some(format!("{shown} of {total} shown. {FOR_THE_REST} \"{cursor}\"."))
    }
}

/// The items of a page as a bare array. A note says if there are more.
#[derive(JsonSchema)]
#[schemars(inline, with = "Vec<T>")]
pub struct List<T>(pub Page<T>);

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.items.serialize(serializer)
    }
}

/// What a [`List`] holds.
pub trait ListItem: Serialize + JsonSchema + Send + Sync + RefUnwindSafe + Sized + 'static {
    /// Whether each item is a fault, so that a list with any is a failed check.
    const IS_FAULT: bool = false;

    /// Lays the items out for a person, or says that there are none.
    fn terminal(items: &[Self], out: &mut Printer);
}

impl<T: ListItem> Output for List<T> {
    fn terminal(&self, out: &mut Printer) {
        T::terminal(&self.0.items, out);
    }

    fn notes(&self) -> Vec<String> {
        self.0.cut_note().into_iter().collect()
    }

    fn has_failed(&self) -> bool {
        T::IS_FAULT && self.0.total > 0
    }
}
