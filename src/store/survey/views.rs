//! Reads the public views, for the pages and the finding files.

use std::collections::HashMap;

use rusqlite::Row;
use rusqlite::types::ValueRef;

use crate::model::{Fields, Key, Kind, Result};
use crate::store::Store;

/// A public view of the survey.
#[derive(Clone, Copy, Debug)]
pub enum View {
    Findings,
    Files,
    Claims,
    Coverage,
}

/// A row by its columns' names, without those that are NULL.
fn read_fields(row: &Row) -> rusqlite::Result<Fields> {
    let mut fields = Fields::default();
    for (index, name) in row.as_ref().column_names().enumerate() {
        match row.get_ref(index)? {
            ValueRef::Integer(number) => fields.put(name, number),
            ValueRef::Text(text) => fields.put(name, String::from_utf8_lossy(text)),
            _ => {}
        }
    }
    Ok(fields)
}

impl Store {
    /// All rows of a view, in an order that is the same in every clone.
    pub fn view_rows(&self, view: View) -> Result<Vec<Fields>> {
        let sql = match view {
            View::Findings => "SELECT * FROM finding_state_current ORDER BY finding_id",
            View::Files => "SELECT * FROM file_standing ORDER BY file_path, subsystem_id",
            View::Claims => "SELECT * FROM claims_current ORDER BY claim_key, claim_id",
            View::Coverage => "SELECT * FROM concern_coverage ORDER BY subsystem_id, concern_code",
        };
        self.all(sql, [], read_fields)
    }

    /// The places of the evidence on which each entity now rests.
    pub fn cited_places(&self) -> Result<HashMap<Key, Vec<Fields>>> {
        let sql = "SELECT l.kind, l.id, e.file_path, e.start_line, e.end_line
            FROM evidence_links l JOIN evidence_current e USING (evidence_id) WHERE l.judged";
        let mut places: HashMap<Key, Vec<Fields>> = HashMap::new();
        for row in self.all::<_, Vec<Fields>>(sql, [], read_fields)? {
            if let Some(kind) = Kind::parse(row.str("kind")) {
                places.entry(Key::new(kind, row.str("id"))).or_default().push(row);
            }
        }
        Ok(places)
    }
}
