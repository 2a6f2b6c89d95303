//! A draft's search index, which a second thread builds in a database of its own.
//!
//! Indexing is a third of a first read, and SQLite lets only one thread write to a file. Copying the
//! finished tables over costs a tenth of that.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use rusqlite::Connection;

use super::indexing::{self, Changes};
use crate::model::{Error, IoContext, Result};
use crate::store::Store;

/// What holds the words, and the rows of the FTS5 table. Its settings stay behind.
const COPIED_TABLES: [&str; 6] = [
    "search_words",
    "search_word_blocks",
    "search_index_content",
    "search_index_data",
    "search_index_docsize",
    "search_index_idx",
];

/// Merging segments as they come would rewrite each entry more often the more there are. A merge holds
/// a page or two of each segment in memory, so there is still a limit.
const DEFER_MERGING: &str =
    "INSERT INTO search_index (search_index, rank) VALUES ('automerge', 0), ('crisismerge', 256)";

const MERGE: &str = "INSERT INTO search_index (search_index) VALUES ('optimize')";

pub struct Annex {
    path: PathBuf,
    jobs: SyncSender<Job>,
    builder: JoinHandle<Result<()>>,
}

enum Job {
    Write(Changes),
    Merge,
}

impl Annex {
    /// Starts an index like that of `draft` in `conn`, the empty database at `path`.
    pub fn begin(draft: &Store, conn: Connection, path: &Path) -> Result<Self> {
        let sql = "SELECT sql || ';' FROM sqlite_schema
            WHERE name IN ('search_index', 'search_words', 'search_word_blocks')";
        let schema: String = draft.all(sql, [], |row| row.get::<_, String>(0))?;
        conn.execute_batch(&format!("PRAGMA cache_size = -1500; BEGIN; {schema} {DEFER_MERGING}"))?;
        let (jobs, queue) = mpsc::sync_channel(1);
        let builder = thread::Builder::new().spawn(move || build(conn, queue)).context("index", path)?;
        Ok(Self { path: path.to_owned(), jobs, builder })
    }

    pub(super) fn write(&self, changes: Changes) {
        self.send(Job::Write(changes));
    }

    pub(super) fn merge(&self) {
        self.send(Job::Merge);
    }

    /// A builder that has stopped says why in [`Annex::copy_into`].
    fn send(&self, job: Job) {
        let _ = self.jobs.send(job);
    }

    /// Waits for the index, and makes it that of `draft`, whose connection must then be closed.
    pub fn copy_into(self, draft: &Store) -> Result<()> {
        let Self { path, jobs, builder } = self;
        drop(jobs);
        builder.join().map_err(|_| Error::internal("indexing panicked"))??;
        draft.run("ATTACH CAST(? AS TEXT) AS annex", [path.as_os_str().as_encoded_bytes()])?;
        let copies = COPIED_TABLES.map(|table| {
            format!("DELETE FROM main.{table}; INSERT INTO main.{table} SELECT * FROM annex.{table};")
        });
        Ok(draft.conn.execute_batch(&format!("PRAGMA annex.cache_size = 16; {}", copies.concat()))?)
    }
}

fn build(conn: Connection, queue: Receiver<Job>) -> Result<()> {
    let index = Store {
        conn,
        generation: String::new(),
        checked_schema: 0,
        unindexed: Default::default(),
        readers: Default::default(),
    };
    for job in queue.into_iter().chain([Job::Merge]) {
        match job {
            Job::Write(changes) => indexing::write(&index, changes)?,
            Job::Merge => drop(index.run(MERGE, [])?),
        }
    }
    index.run("COMMIT", []).map(drop)
}
