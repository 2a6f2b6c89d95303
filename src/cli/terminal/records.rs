//! The layouts of the record commands.

use serde_json::Value;

use crate::render::terminal::style::BOLD;
use crate::render::terminal::value::{first_of, items, line, name};
use crate::render::terminal::{Printer, plain, span, warnings, word};

/// A record's id, standing, title, reason and warnings.
pub fn card(out: &mut Printer, record: &Value) {
    out.card([name(&record["conceptId"]), word(line(first_of(record, &["standing", "status"])))], |out| {
        out.paragraph([span(BOLD, line(&record["title"]))]);
        out.paragraph([plain(line(&record["description"]))]);
        warnings::write_json(out, &record["warnings"]);
    });
}

pub fn hits(out: &mut Printer, hits: &Value) {
    if items(hits).is_empty() {
        out.paragraph([plain("No record matches. `fieldbook catalog` lists them all.")]);
    }
    items(hits).iter().for_each(|record| card(out, record));
}
