//! What a command answers.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};
use serde::Serialize;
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

/// A typed [`Output`], or the [`Reply`] of a command that builds its own.
pub trait IntoReply {
    fn into_reply(self) -> Result<Reply>;
    fn schema(generator: &mut SchemaGenerator) -> Schema;
}

impl<T: Output> IntoReply for T {
    fn into_reply(self) -> Result<Reply> {
        Ok(Reply {
            json: self
                .has_json()
                .then(|| serde_json::to_value(&self))
                .transpose()
                .map_err(Error::internal)?,
            text: self.text(),
            notes: self.notes(),
            failed: self.has_failed(),
            layout: Some(Layout(Arc::new(move |out| self.terminal(out)))),
        })
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

impl IntoReply for Reply {
    fn into_reply(self) -> Result<Reply> {
        Ok(self)
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        true.into()
    }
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

    /// The result laid out for a person.
    pub(crate) fn for_terminal(&self, screen: Screen) -> Option<String> {
        let mut out = Printer::new(screen);
        self.layout.as_ref()?.0(&mut out);
        Some(out.finish())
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
