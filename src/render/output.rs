//! What a command returns.

use std::panic::RefUnwindSafe;

use schemars::JsonSchema;
use serde::Serialize;

use super::terminal::{Printer, fields, markdown};

/// The result of a command. A program or an agent gets it as JSON, in the shape of its schema.
pub trait Output: Serialize + JsonSchema + Send + Sync + RefUnwindSafe + Sized + 'static {
    /// Lays it out for a person. The default shows its text if it has any, and else each of its fields.
    fn terminal(&self, out: &mut Printer) {
        match self.text() {
            Some(text) => out.preformatted(&text),
            None => fields::write(out, self),
        }
    }

    /// What a pipe gets instead of the JSON, unless it asks for that with `--json`.
    fn text(&self) -> Option<String> {
        None
    }

    /// Whether there is JSON at all. Without it, an agent gets the text too.
    fn has_json(&self) -> bool {
        true
    }

    /// Diagnostics that belong to the result, such as that a list was cut.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether this is a check that found fault, so that the CLI exits 1.
    fn has_failed(&self) -> bool {
        false
    }
}

/// Text alone, with no JSON.
#[derive(Serialize, JsonSchema)]
pub struct Text(pub String);

impl Output for Text {
    fn text(&self) -> Option<String> {
        Some(self.0.clone())
    }

    fn has_json(&self) -> bool {
        false
    }
}

/// A listing in markdown, with no JSON.
#[derive(Serialize, JsonSchema)]
pub struct Markdown(pub String);

impl Output for Markdown {
    fn terminal(&self, out: &mut Printer) {
        markdown::write_listing(out, &self.0);
    }

    fn text(&self) -> Option<String> {
        Some(self.0.clone())
    }

    fn has_json(&self) -> bool {
        false
    }
}
