//! What a command answers.

use serde::Serialize;
use serde_json::Value;

use crate::model::{Error, Result};

/// The answer to a call: JSON, text, or both.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    json: Option<Value>,
    text: Option<String>,
    notes: Vec<String>,
    failed: bool,
}

impl Reply {
    pub(crate) fn of(result: impl Serialize) -> Result<Self> {
        serde_json::to_value(result).map(Self::of_json).map_err(Error::internal)
    }

    pub(crate) fn of_json(json: Value) -> Self {
        Self { json: Some(json), ..Self::default() }
    }

    pub(crate) fn of_text(text: impl Into<String>) -> Self {
        Self::default().with_text(text)
    }

    /// With both, the CLI prints the text unless it is given `--json`, and MCP gives the JSON.
    pub(crate) fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Marks a check that did not pass.
    pub(crate) fn failing(self, failed: bool) -> Self {
        Self { failed, ..self }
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
