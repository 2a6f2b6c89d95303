//! The one way to open a store.
//!
//! 1. Set the pragmas. If the version, the ledger, the identity and the schema are all as they should
//!    be, that is all, and no lock is taken.
//! 2. Otherwise take the migration lock and look again, since another process may have been half way.
//!    Refuse a newer schema. Back the file up, apply the pending steps in one transaction, and enter
//!    them in the ledger.
//! 3. Mint the identity if it is absent.
//! 4. Refuse the open if an object that `schema.sql` declares is missing or altered.
//!
//! A damaged file is never deleted: [`salvage`] moves it aside.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::{Lock, Store, failure, migrate, schema};
use crate::model::{Code, Error, IoContext, Result, fault, ids};
use crate::platform::lock::SharedLock;
use crate::platform::replace::rename;

/// How long a statement waits for another SQLite client. Our own writers queue on a lock instead.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

const READ_WRITE: OpenFlags = OpenFlags::SQLITE_OPEN_READ_WRITE
    .union(OpenFlags::SQLITE_OPEN_CREATE)
    .union(OpenFlags::SQLITE_OPEN_NO_MUTEX);

impl Store {
    /// Opens or creates the database at `path`, whose folder must exist.
    pub fn open(path: &Path) -> Result<Self> {
        let as_it_is = || path.exists().then(|| connect(path).and_then(Self::checked).ok()).flatten();
        let migrated = || {
            let _lock = migration_lock(path)?;
            // Preparing writes, and would fail behind a long write of the process that came first.
            if let Some(store) = as_it_is() {
                return Ok(store);
            }
            create_by_umask(path);
            Self::prepare(connect_choosing_journal(path)?, Some(path))
        };
        let store = as_it_is().map_or_else(migrated, Ok)?;
        Ok(Self { readers: readers_lock(path), ..store })
    }

    /// A store that lasts as long as this value, for a base that is absent or cannot be written.
    pub fn in_memory() -> Result<Self> {
        let conn = Connection::open_in_memory()?;
        configure(&conn)?;
        Self::prepare(conn, None)
    }

    pub(super) fn prepare(mut conn: Connection, path: Option<&Path>) -> Result<Self> {
        migrate::to_latest(&mut conn, path)?;
        schema::check(&conn)?;
        fault::point("migrate:identity")
            .map_err(|cause| Error::io("mint", Path::new("memory.db"), &cause))?;
        conn.execute(
            "INSERT INTO store_identity SELECT 1, ? WHERE NOT EXISTS (SELECT 1 FROM store_identity)",
            [ids::new_generation()],
        )?;
        Self::checked(conn)
    }

    fn checked(conn: Connection) -> Result<Self> {
        let reading = conn.unchecked_transaction()?;
        migrate::check_current(&conn)?;
        schema::check(&conn)?;
        let generation = conn
            .query_row("SELECT store_generation FROM store_identity", [], |row| row.get(0))
            .optional()?
            .ok_or_else(|| failure::damaged("it has no identity"))?;
        let checked_schema = conn.query_row("PRAGMA schema_version", [], |row| row.get(0))?;
        drop(reading);
        Ok(Self {
            conn,
            generation,
            checked_schema,
            unindexed: Default::default(),
            readers: SharedLock::default(),
        })
    }

    /// For a process that reads most pages once and then ends. Using a buffer again costs less than a new one.
    pub fn cache_few_pages(&self) -> Result<()> {
        Ok(self.conn.execute_batch("PRAGMA cache_size = 32")?)
    }

    /// Whether the schema is still the one that was checked at the open.
    pub fn is_as_opened(&self) -> bool {
        let pragma = |sql| self.first(sql, [], |row| row.get::<_, i64>(0)).ok().flatten();
        pragma("PRAGMA schema_version") == Some(self.checked_schema)
            && pragma("PRAGMA user_version") == Some(migrate::SCHEMA_VERSION)
    }
}

pub(super) fn migration_lock(path: &Path) -> Result<Lock> {
    Lock::take(path.parent().unwrap_or(path), &path.with_extension("lock"))
}

pub(super) fn readers_lock(path: &Path) -> SharedLock {
    SharedLock::at(&path.with_file_name("readers.lock"))
}

/// Makes an empty file unless there is one. SQLite would deny the group write access whatever the umask
/// says, and it gives a database's other files the mode of this one.
pub(super) fn create_by_umask(path: &Path) {
    // Opening it as a database reports any failure that matters.
    let _ = File::create_new(path);
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let conn = Connection::open_with_flags(path, READ_WRITE)?;
    configure(&conn)?;
    Ok(conn)
}

/// Enters WAL mode, or leaves it on a file system that has no shared memory for one.
pub(super) fn connect_choosing_journal(path: &Path) -> Result<Connection> {
    use rusqlite::ffi::{SQLITE_CANTOPEN, SQLITE_IOERR_SHMLOCK, SQLITE_IOERR_SHMMAP, SQLITE_IOERR_SHMOPEN};
    let conn = Connection::open_with_flags(path, READ_WRITE)?;
    let entered = configure(&conn)
        .and_then(|()| conn.execute_batch("PRAGMA journal_mode = WAL; SELECT count(*) FROM sqlite_schema"));
    let cause = entered.as_ref().err().and_then(|error| Some(error.sqlite_error()?.extended_code));
    let conn = match cause {
        Some(SQLITE_CANTOPEN | SQLITE_IOERR_SHMOPEN | SQLITE_IOERR_SHMMAP | SQLITE_IOERR_SHMLOCK) => {
            drop(conn);
            // Without shared memory, a file that is in WAL mode can only be left while locked.
            Connection::open_with_flags(path, READ_WRITE)?
                .execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE")?;
            connect(path)?
        }
        _ => entered.map(|()| conn)?,
    };
    migrate::refuse_newer(&conn).map(|()| conn)
}

pub(super) fn connect_read_only(path: &Path) -> Result<Connection> {
    let conn = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    conn.busy_timeout(BUSY_TIMEOUT)?;
    conn.execute_batch("PRAGMA trusted_schema = OFF")?;
    Ok(conn)
}

fn configure(conn: &Connection) -> rusqlite::Result<()> {
    conn.busy_timeout(BUSY_TIMEOUT)?;
    conn.set_prepared_statement_cache_capacity(160);
    // Otherwise a statement that could use a partial index is planned again for every bound value.
    conn.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // Statement journals stay in memory; each FTS5 or guarded insert would otherwise touch a file.
    // Without `fullfsync`, a sync on macOS stops at the drive's cache.
    conn.execute_batch(
        "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -6000; PRAGMA synchronous = FULL;
         PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216; PRAGMA fullfsync = ON",
    )
}

/// The files that SQLite may keep for the database at `path`, with that one last.
pub(super) fn files_of(path: &Path) -> [PathBuf; 4] {
    ["-wal", "-shm", "-journal", ""].map(|suffix| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    })
}

/// Whether `error` is one that [`salvage`] mends.
pub fn is_damaged(error: &Error) -> bool {
    error.code() == Code::StoreDamaged
}

/// Moves the database at `path` aside and makes a new one with every event that can still be read,
/// so that those which have left the log can still be recovered. Gives the old file's new path, and
/// whether all of its events could be read.
pub fn salvage(path: &Path) -> Result<(PathBuf, bool)> {
    let lock = migration_lock(path)?;
    let aside = (1..)
        .map(|number| path.with_file_name(format!("damaged-{number}.db")))
        .find(|aside| !aside.exists())
        .unwrap_or_default();
    for (from, to) in files_of(path).into_iter().zip(files_of(&aside)).filter(|(from, _)| from.exists()) {
        rename(&from, &to).context("move", &from)?;
    }
    drop(lock);
    let store = Store::open(path)?;
    let transaction = store.begin()?;
    let is_whole = store.keep_readable_events(&aside)?;
    transaction.commit()?;
    Ok((aside, is_whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SQLite's `unix-dotfile` has no shared memory, as some network and container mounts have none.
    #[test]
    #[cfg(unix)]
    fn a_store_works_where_there_can_be_no_wal() {
        for was_in_wal_mode in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("memory.db");
            let earlier = was_in_wal_mode.then(|| Store::open(&path).unwrap().generation);
            let uri = PathBuf::from(format!("file:{}?vfs=unix-dotfile", path.display()));
            let store = Store::prepare(connect_choosing_journal(&uri).unwrap(), None).unwrap();
            let mode: String = store.conn.query_row("PRAGMA journal_mode", [], |row| row.get(0)).unwrap();
            assert_eq!(mode, "delete");
            assert!(earlier.is_none_or(|generation| generation == store.generation));

            let transaction = store.begin().unwrap();
            store.forget_text().unwrap();
            transaction.commit().unwrap();
            store.checkpoint().unwrap();
            let second = connect(&uri).and_then(Store::checked).unwrap();
            assert_eq!(second.files_digest().unwrap(), Some(0));
        }
    }

    #[test]
    fn nothing_is_written_after_sqlite_has_rolled_a_transaction_back() {
        let store = Store::in_memory().unwrap();
        let transaction = store.begin().unwrap();
        store.conn.execute_batch("ROLLBACK").unwrap();
        assert_eq!(store.batch().finish().unwrap_err().code(), Code::Io);
        assert_eq!(transaction.commit().unwrap_err().code(), Code::Io);
    }

    #[test]
    fn sqlite_is_new_enough_for_two_connections_to_share_a_wal() {
        assert!(rusqlite::version_number() >= 3_051_003, "{}", rusqlite::version());
    }
}
