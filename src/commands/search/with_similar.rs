//! The result of a write that adds a record, a claim or a finding.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Snapshot;
use crate::commands::command_line;
use crate::knowledge::Knowledge;
use crate::knowledge::similar::Similar;
use crate::model::{Key, Result};
use crate::render::Output;
use crate::render::terminal::{Printer, search};

// A doc comment here would hide that of `T` in the schema.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}WithSimilar")]
pub struct WithSimilar<T> {
    #[serde(flatten)]
    written: T,
    /// The few live items that say nearly the same, or cite the same lines.
    similar: Vec<Similar>,
}

impl<T> WithSimilar<T> {
    /// `base` already holds the new item, which `key` names.
    pub fn new(base: &Snapshot, key: Key, written: T) -> Result<Self> {
        Ok(Self { written, similar: Knowledge::new(base).similar_to(&key)? })
    }
}

impl<T: Output> Output for WithSimilar<T> {
    fn terminal(&self, out: &mut Printer) {
        self.written.terminal(out);
        search::similar(out, &self.similar, command_line);
    }
}
