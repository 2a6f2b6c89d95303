//! Keeps the index in step with the entities.
//!
//! Changes wait in memory until the transaction ends, because FTS5 writes out a new segment whenever
//! a rowid comes out of order or another statement opens a journal. The index keeps the words that it
//! was given: without them FTS5 cannot take a row out of its statistics, and two clones would rank
//! the same records differently.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rusqlite::params;

use super::document::{Columns, SEARCHED_KINDS};
use super::words;
use crate::model::{Kind, Result};
use crate::store::Store;

/// What the index holds, for comparison with a rebuild.
pub const INDEXED_ENTITIES: &str = "SELECT e.kind, e.id, s.title, s.summary, s.body, s.facets
    FROM search_index s LEFT JOIN entities e ON e.row = s.rowid";

const PENDING_BYTES: usize = 1 << 20;

/// The changes of the open transaction that the index has not seen yet.
#[derive(Default)]
pub struct Pending {
    changes: RefCell<Changes>,
}

#[derive(Default)]
struct Changes {
    by_row: BTreeMap<i64, Change>,
    bytes: usize,
}

#[derive(Default)]
struct Change {
    may_be_indexed: bool,
    columns: Option<Columns>,
}

impl Pending {
    pub fn discard(&self) {
        self.changes.take();
    }
}

/// Enters an entity that is new or was [removed](remove). `row` is its row in `entities`.
pub fn index(store: &Store, row: i64, columns: Columns) -> Result<()> {
    let is_full = {
        let mut changes = store.unindexed.changes.borrow_mut();
        changes.bytes += columns.iter().map(String::len).sum::<usize>();
        changes.by_row.entry(row).or_default().columns = Some(columns);
        changes.bytes > PENDING_BYTES
    };
    if is_full { flush(store) } else { Ok(()) }
}

/// Takes an entity out of the index, if it is there.
pub fn remove(store: &Store, row: i64, kind: Kind) {
    if SEARCHED_KINDS.contains(&kind) {
        let removal = Change { may_be_indexed: true, columns: None };
        store.unindexed.changes.borrow_mut().by_row.insert(row, removal);
    }
}

/// Hands the pending changes to the index. One that leaves the words as they were writes nothing.
pub fn flush(store: &Store) -> Result<()> {
    let changes = store.unindexed.changes.take();
    if changes.by_row.is_empty() {
        return Ok(());
    }
    let mut written = Vec::new();
    for (row, Change { may_be_indexed, columns }) in changes.by_row {
        if may_be_indexed {
            let sql = "SELECT title, summary, body, facets FROM search_index WHERE rowid = ?";
            if columns
                == store.first(sql, [row], |old| Ok([old.get(0)?, old.get(1)?, old.get(2)?, old.get(3)?]))?
            {
                continue;
            }
        }
        written.push((row, may_be_indexed, columns));
    }
    for (row, ..) in written.iter().filter(|(_, may_be_indexed, _)| *may_be_indexed) {
        store.run("DELETE FROM search_index WHERE rowid = ?", [row])?;
    }
    let documents = written.iter().filter_map(|(row, _, columns)| Some((row, columns.as_ref()?)));
    for (row, [title, summary, body, facets]) in documents.clone() {
        let sql = "INSERT INTO search_index (rowid, title, summary, body, facets) VALUES (?, ?, ?, ?, ?)";
        store.run(sql, params![row, title, summary, body, facets])?;
    }
    store.learn_words(words::distinct(documents.flat_map(|(_, [texts @ .., _facets])| texts)))
}

pub fn clear(store: &Store) -> Result<()> {
    store.unindexed.discard();
    let sql = "DELETE FROM search_index; DELETE FROM search_words; DELETE FROM search_word_blocks";
    Ok(store.conn.execute_batch(sql)?)
}
