//! The output of `impact`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Output;
use super::terminal::style::{BOLD, CAUTION, DIM};
use super::terminal::{Printer, counted, dim, inline, joined, name, plain, warnings, word};
use crate::knowledge::records::impact::ImpactedRecord;
use crate::model::link::TypedLink;
use crate::model::record::Anchor;

#[derive(Serialize, JsonSchema)]
pub struct Impact {
    /// The record that was asked about.
    pub root: String,
    /// The records that depend on it, by depth and id.
    pub impacted: Vec<ImpactedRecord>,
    /// The files that the live ones among them are about, on all pages.
    pub files: Vec<String>,
    /// The superseded and rejected ones among them, past which the walk did not go.
    pub stopped: Vec<String>,
    /// Whether `depth` hid any dependant.
    pub truncated: bool,
    /// The records whose dependants it hid.
    pub unexpanded: Vec<String>,
    pub total: usize,
    pub next_cursor: Option<String>,
}

impl Output for Impact {
    fn terminal(&self, out: &mut Printer) {
        let count = match self.total {
            0 => "No record depends".to_owned(),
            1 => "1 record depends".to_owned(),
            total => format!("{total} records depend"),
        };
        out.paragraph([plain(format!("{count} on ")), name(&self.root)]);
        out.gap();
        for record in &self.impacted {
            out.card([name(&record.concept_id), word(record.standing.as_str())], |out| {
                out.paragraph([inline(BOLD, record.title.as_deref().unwrap_or_default())]);
                out.labelled([
                    ("path", plain(joined(&record.path, " → "))),
                    ("link", inline(DIM, joined(record.via.iter().map(TypedLink::to_string), "; "))),
                    ("code", name(joined(record.anchors.iter().map(Anchor::label), ", "))),
                ]);
                warnings::write(out, &record.warnings);
            });
        }
        out.section(&format!("Code in {}", counted(self.files.len(), "file")), |out| {
            self.files.iter().for_each(|file| out.paragraph([name(file)]));
        });
        out.gap();
        if !self.stopped.is_empty() {
            out.paragraph([
                dim("Not followed past what is superseded or rejected: "),
                name(self.stopped.join(", ")),
            ]);
        }
        if self.truncated {
            out.paragraph([
                inline(CAUTION, "Beyond this depth, more depends on"),
                plain(" "),
                name(self.unexpanded.join(", ")),
            ]);
        }
        out.more(self.next_cursor.as_deref());
    }
}
