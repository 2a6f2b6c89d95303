//! The output of `log`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Output;
use super::terminal::style::PLAIN;
use super::terminal::{Printer, actor, dim, fields, inline, joined, name, plain, time};
use crate::format::log::LogEntry;
use crate::store::LogFault;

#[derive(Serialize, JsonSchema)]
pub struct LogPage {
    pub entries: Vec<LogEntry>,
    /// The lines that cannot be read.
    pub malformed: Vec<LogFault>,
    /// Absent if the whole log is here.
    #[serde(flatten)]
    pub position: Option<Position>,
}

#[derive(Serialize, JsonSchema)]
pub struct Position {
    pub total: usize,
    pub next_cursor: Option<String>,
}

impl Output for LogPage {
    fn terminal(&self, out: &mut Printer) {
        if self.entries.is_empty() {
            out.paragraph([plain("No entry matches.")]);
        }
        let row = |entry: &LogEntry| {
            let subject = joined([&entry.concept_id, entry.target.as_deref().unwrap_or_default()], " → ");
            vec![
                dim(time(&entry.at)),
                plain(actor(&entry.by, entry.on_behalf_of.as_deref())),
                inline(PLAIN, &entry.operation),
                name(subject),
            ]
        };
        out.table(self.entries.iter().map(row).collect());
        if !self.malformed.is_empty() {
            out.section("Malformed lines", |out| fields::write(out, &self.malformed));
        }
        out.more(self.position.as_ref().and_then(|position| position.next_cursor.as_deref()));
    }
}
