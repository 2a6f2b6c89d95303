//! The only place with SQL: open, migrate, append, project, search, checkpoint.
//!
//! `events` is the one primary table. The local tables say which of its rows this checkout's log
//! holds and what its record files say. Everything else is derived from those by a [`Batch`].

mod adhoc;
pub mod amanuensis;
mod audit;
mod batch;
mod checkpoint;
mod cited_words;
mod copy;
mod draft;
mod entities;
mod failure;
mod files;
mod lock;
mod log;
mod migrate;
mod open;
mod projection;
mod record_queries;
mod records;
mod relations;
mod schema;
mod scopes;
pub mod search_index;
pub mod survey;

use rusqlite::Connection;

pub use batch::Batch;
pub use checkpoint::Checkpointed;
pub use copy::DatabaseCopy;
pub use draft::DraftStore;
pub use files::{FileFault, FileRow, KnownFile};
pub use lock::Lock;
pub use log::{HiddenEvent, LogFault, LogFilter, read_lines};
pub use migrate::{MigrationStep, SCHEMA_VERSION, StepState, migration_steps};
pub use open::{is_damaged, salvage};
pub use record_queries::{RecordFilter, Ref, RefKind};
pub use relations::Relation;
pub use scopes::Scope;

use crate::model::Result;
use crate::platform::lock::SharedLock;

/// One open `memory.db`, or its stand-in in memory.
pub struct Store {
    conn: Connection,
    generation: String,
    /// SQLite's count of schema changes when the schema was checked.
    checked_schema: i64,
    unindexed: search_index::Pending,
    /// Held by each of our connections while it reads. Ours will end, and another program's may never.
    readers: SharedLock,
}

/// An open transaction, rolled back when dropped.
pub struct Transaction<'a>(&'a Store);

impl Store {
    pub fn generation(&self) -> &str {
        &self.generation
    }

    /// Starts a write. The caller holds the writer lock.
    pub fn begin(&self) -> Result<Transaction<'_>> {
        self.end_snapshot();
        self.run("BEGIN IMMEDIATE", [])?;
        Ok(Transaction(self))
    }

    /// Makes all reads until [`Store::end_snapshot`] see one state.
    pub fn begin_snapshot(&self) -> Result<()> {
        if self.conn.is_autocommit() {
            self.readers.acquire();
            self.run("BEGIN", [])?;
        }
        Ok(())
    }

    /// Ends whatever transaction is open, so that it cannot hold up a checkpoint.
    pub fn end_snapshot(&self) {
        self.unindexed.discard();
        if !self.conn.is_autocommit() {
            // A rollback that fails has still ended the transaction.
            let _ = self.run("ROLLBACK", []);
        }
        self.readers.release();
    }

    /// A full disk can make SQLite roll back by itself. What ran next would be committed on its own.
    fn check_in_transaction(&self) -> Result<()> {
        if self.conn.is_autocommit() { Err(failure::rolled_back()) } else { Ok(()) }
    }

    fn run(&self, sql: &str, params: impl rusqlite::Params) -> Result<usize> {
        Ok(self.conn.prepare_cached(sql)?.execute(params)?)
    }

    /// The first row of a query, if it has one.
    fn first<T>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnOnce(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        use rusqlite::OptionalExtension;
        Ok(self.conn.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    /// Every row of a query.
    fn all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.conn.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<C>>()?)
    }

    /// The one number that a query gives.
    fn count(&self, sql: &str, params: impl rusqlite::Params) -> Result<usize> {
        let count: Option<i64> = self.first(sql, params, |row| row.get(0))?;
        Ok(count.and_then(|count| count.try_into().ok()).unwrap_or(0))
    }

    /// Every row of a query that sea-query built.
    fn select<T, C: FromIterator<T>>(
        &self,
        query: &sea_query::SelectStatement,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        use rusqlite::types::Value as Sql;
        use sea_query::Value;
        let (sql, values) = query.build(sea_query::SqliteQueryBuilder);
        let bind = |value| match value {
            Value::String(Some(text)) => Sql::Text(text),
            Value::Bool(Some(flag)) => Sql::Integer(flag.into()),
            Value::Int(Some(number)) => Sql::Integer(number.into()),
            Value::BigInt(Some(number)) => Sql::Integer(number),
            Value::BigUnsigned(Some(number)) => Sql::Integer(number.try_into().unwrap_or(i64::MAX)),
            _ => Sql::Null,
        };
        self.all(&sql, rusqlite::params_from_iter(values.into_iter().map(bind)), read)
    }
}

impl Transaction<'_> {
    pub fn commit(self) -> Result<()> {
        self.0.check_in_transaction()?;
        search_index::flush(self.0)?;
        self.0.run("COMMIT", []).map(drop)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        self.0.end_snapshot();
    }
}

/// Reads a column of JSON. Null gives the default.
fn json_column<T: serde::de::DeserializeOwned + Default>(
    row: &rusqlite::Row,
    index: usize,
) -> rusqlite::Result<T> {
    let Some(text) = row.get_ref(index)?.as_str_or_null()? else { return Ok(T::default()) };
    serde_json::from_str(text).map_err(|cause| {
        rusqlite::Error::FromSqlConversionFailure(index, rusqlite::types::Type::Text, cause.into())
    })
}
