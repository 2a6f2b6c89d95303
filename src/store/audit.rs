//! What checks ask of a whole store: that the file is sound, that the derived tables equal a rebuild,
//! which events they leave out, and a copy to compare with.

use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::types::ValueRef;
use xxhash_rust::xxh3::Xxh3;

use super::{Store, failure, records, survey};
use crate::format::log::EventLine;
use crate::model::Result;

/// Derived tables that hold row numbers, each with a query that says the same without them.
const NUMBERED: [(&str, &str); 3] = [
    ("visible", "SELECT line, is_unknown, has_twin FROM visible JOIN events USING (seq)"),
    ("entities", "SELECT kind, id, subsystem_id, heads, sides, fields FROM entities"),
    (
        "touches",
        "SELECT n.kind, n.id, e.id FROM touches t JOIN entities n ON n.row = t.entity JOIN events e USING (seq)",
    ),
];

impl Store {
    /// Fails if SQLite finds anything wrong with the file.
    pub fn check_integrity(&self) -> Result<()> {
        let report: Vec<String> = self.all("PRAGMA integrity_check(5)", [], |row| row.get(0))?;
        if report == ["ok"] { Ok(()) } else { Err(failure::damaged(report.join("; "))) }
    }

    /// The visible events whose version, operation or shape this release does not know, and so passes over.
    pub fn unapplied_events(&self) -> Result<Vec<EventLine>> {
        let sql = "SELECT seq FROM visible INDEXED BY visible_remarkable
                   WHERE (is_unknown OR has_twin) AND is_unknown ORDER BY seq";
        let rows: Vec<i64> = self.all(sql, [], |row| row.get(0))?;
        let mut lines = rows.into_iter().map(|seq| self.event_line(seq)).collect::<Result<Vec<_>>>()?;
        lines.retain(|line| line.event.is_none());
        Ok(lines)
    }

    /// What this store shows now, in memory. Copying pages costs far less than deriving them again.
    pub fn copy_in_memory(&self) -> Result<Self> {
        let mut copy = Self::in_memory()?;
        Backup::new(&self.conn, &mut copy.conn)?.run_to_completion(
            i32::MAX,
            Duration::from_millis(10),
            None,
        )?;
        copy.generation.clone_from(&self.generation);
        Ok(copy)
    }

    /// The derived tables whose content is not the same in `rebuilt`.
    pub fn tables_unlike(&self, rebuilt: &Store) -> Result<Vec<&'static str>> {
        let plain = records::TABLES.iter().chain(survey::TABLES);
        let queries = (NUMBERED.iter().map(|(table, sql)| (*table, sql.to_string())))
            .chain(plain.map(|table| (*table, format!("SELECT * FROM {table}"))))
            .chain([("search_index", super::search_index::INDEXED_ENTITIES.to_owned())]);
        let mut unlike = Vec::new();
        for (table, sql) in queries {
            if self.digest_of(&sql)? != rebuilt.digest_of(&sql)? {
                unlike.push(table);
            }
        }
        // The word list also keeps words that have left, so it need only have all of the rebuild's.
        if !self.knows_words_of(rebuilt)? {
            unlike.push("search_words");
        }
        Ok(unlike)
    }

    /// A digest of a query's rows that does not depend on their order.
    fn digest_of(&self, sql: &str) -> Result<u128> {
        let mut statement = self.conn.prepare(sql)?;
        let columns = statement.column_count();
        let (mut rows, mut sum) = (statement.query([])?, 0_u128);
        while let Some(row) = rows.next()? {
            let mut hasher = Xxh3::new();
            for column in 0..columns {
                match row.get_ref(column)? {
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => hasher.update(bytes),
                    other => hasher.update(format!("{other:?}").as_bytes()),
                }
                hasher.update(&[0]);
            }
            sum = sum.wrapping_add(hasher.digest128());
        }
        Ok(sum)
    }
}
