//! What a command answers.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde_json::Value;

use crate::model::{Error, Result};
use crate::render::Output;
use crate::render::terminal::{Printer, Screen};

/// The answer to a call: JSON, text, or both.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    json: Option<Value>,
    text: Option<String>,
    notes: Vec<String>,
    failed: bool,
    layout: Option<Layout>,
}

/// Lays out the typed output that a reply was made from.
#[derive(Clone)]
struct Layout(Arc<dyn Fn(&mut Printer) + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Layout")
    }
}

impl Reply {
    pub(super) fn new(output: impl Output) -> Result<Self> {
        let json = output.has_json().then(|| serde_json::to_value(&output));
        Ok(Self {
            json: json.transpose().map_err(Error::internal)?,
            text: output.text(),
            notes: output.notes(),
            failed: output.has_failed(),
            layout: Some(Layout(Arc::new(move |out| output.terminal(out)))),
        })
    }

    /// An answer that the server gives itself, which is no command's output.
    pub(crate) fn of_json(json: Value) -> Self {
        Self { json: Some(json), ..Self::default() }
    }

    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// The result laid out for a person.
    pub(crate) fn for_terminal(&self, screen: Screen) -> String {
        let mut out = Printer::new(screen);
        self.layout.iter().for_each(|Layout(lay_out)| lay_out(&mut out));
        out.finish()
    }

    /// The result as JSON, unless the command gives only text.
    pub fn json(&self) -> Option<&Value> {
        self.json.as_ref()
    }

    /// The result as text, for the commands that give markdown or a table.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Warnings about the base or the result, which the CLI prints to stderr.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether a check, such as `kb_validate`, found fault. The CLI then exits 1.
    pub fn has_failed(&self) -> bool {
        self.failed
    }
}
