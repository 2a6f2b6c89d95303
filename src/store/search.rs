//! Full-text search over records and the survey.

use rusqlite::params;

use super::Store;
use crate::model::record::BODY;
use crate::model::{Fields, Kind, Result};

/// Which entities the index holds, for comparison with a rebuild.
pub const INDEXED_ENTITIES: &str =
    "SELECT e.kind, e.id FROM search_index s LEFT JOIN entities e ON e.row = s.rowid";

/// Enters an entity that is not in the index. `row` is its row in `entities`.
pub fn index(store: &Store, row: i64, kind: Kind, id: &str, fields: &Fields) -> Result<()> {
    if kind != Kind::Record {
        return Ok(());
    }
    let sql = "INSERT INTO search_index (rowid, name, title, summary, body) VALUES (?, ?, ?, ?, ?)";
    store
        .run(sql, params![row, id, fields.str("title"), fields.str("description"), fields.str(BODY)])
        .map(drop)
}

/// Takes an entity out of the index, if it is there.
pub fn remove(store: &Store, row: i64, kind: Kind) -> Result<()> {
    if kind != Kind::Record {
        return Ok(());
    }
    store.run("DELETE FROM search_index WHERE rowid = ?", [row]).map(drop)
}

pub fn clear(store: &Store) -> Result<()> {
    store.run("INSERT INTO search_index (search_index) VALUES ('delete-all')", [])?;
    store.run("DELETE FROM search_words", []).map(drop)
}
