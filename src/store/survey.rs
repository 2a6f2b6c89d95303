//! The survey's tables: how an entity becomes their rows, and the questions that they answer.

mod listing;
mod pages;
mod queries;
mod rows;
#[cfg(test)]
mod tests;
mod typed;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use crate::model::entities::SurveyEntity;
use crate::model::{Key, Kind, Result};
pub use listing::Filter;
pub use queries::{Anchored, LedgerRow, Mention};

/// The tables that [`insert`] fills.
pub const TABLES: &[&str] = &[
    "subsystems",
    "ledger",
    "reconciled_files",
    "concerns",
    "dispositions",
    "evidence",
    "evidence_links",
    "claims",
    "findings",
    "seams",
    "terms",
    "term_subsystems",
    "field_notes",
    "contradictions",
    "carried",
    "sessions",
];

/// Deletes the rows of one entity.
pub fn remove(conn: &Connection, kind: Kind, id: &str) -> Result<()> {
    for table in rows::tables(kind) {
        conn.prepare_cached(&format!("DELETE FROM {table} WHERE id = ?1"))?.execute([id])?;
    }
    if rows::cites_evidence(kind) {
        conn.prepare_cached("DELETE FROM evidence_links WHERE kind = ?1 AND id = ?2")?
            .execute([kind.as_str(), id])?;
    }
    Ok(())
}

/// One row of one of the tables.
pub struct Insertion {
    sql: String,
    values: Vec<Value>,
}

/// The rows of an entity. They depend on it alone, so entities can be entered in any order.
pub fn insertions(key: &Key, entity: SurveyEntity) -> Vec<Insertion> {
    let insertion = |row: rows::Row| {
        let (table, columns, slots) =
            (row.table, row.columns.join(", "), ", ?".repeat(row.columns.len() - 1));
        // A foreign log may list one thing twice.
        let sql = format!("INSERT INTO {table} ({columns}) VALUES (?{slots}) ON CONFLICT DO NOTHING");
        Insertion { sql, values: row.values }
    };
    rows::of(key.kind, &key.id, entity).into_iter().map(insertion).collect()
}

/// Enters the rows of an entity that has none.
pub fn insert(conn: &Connection, insertions: Vec<Insertion>) -> Result<()> {
    for Insertion { sql, values } in insertions {
        conn.prepare_cached(&sql)?.execute(params_from_iter(values))?;
    }
    Ok(())
}
