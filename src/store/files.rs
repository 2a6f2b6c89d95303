//! What each record file said when it was last read.

use std::collections::HashMap;

use rusqlite::params;

use super::{Batch, Store};
use crate::model::record::FileState;
use crate::model::{Fields, Result};

/// What is needed to tell whether a file has changed.
#[derive(Clone, Copy, Debug)]
pub struct KnownFile {
    pub signature: i64,
    pub state: FileState,
    /// Whether it must be read again although its signature is unchanged.
    pub recheck: bool,
}

/// A record file that cannot be served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileFault {
    pub line: usize,
    pub reason: String,
}

/// A record file that has just been read or written.
pub struct FileRow {
    pub known: KnownFile,
    pub fault: Option<FileFault>,
    /// What a working copy says.
    pub working: Option<Fields>,
}

impl Store {
    pub fn known_file(&self, id: &str) -> Result<Option<KnownFile>> {
        self.first("SELECT signature, state, recheck FROM record_files WHERE concept_id = ?", [id], |row| {
            let state = FileState::parse(row.get_ref(1)?.as_str()?);
            Ok(KnownFile { signature: row.get(0)?, state, recheck: row.get(2)? })
        })
    }

    /// The id of every known file, by its signature.
    pub fn file_signatures(&self) -> Result<HashMap<i64, String>> {
        self.all("SELECT signature, concept_id FROM record_files", [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn files_to_recheck(&self) -> Result<Vec<String>> {
        self.all(
            "SELECT concept_id FROM record_files INDEXED BY record_files_to_recheck WHERE recheck",
            [],
            |row| row.get(0),
        )
    }

    /// Has every file judged again that is not clean, and whose id is `id` with something added.
    pub fn recheck_files_named_after(&self, id: &str) -> Result<()> {
        let sql = "UPDATE record_files SET recheck = 1
                   WHERE concept_id > ?1 AND concept_id < ?1 || char(127) AND state <> 'clean'";
        self.run(sql, [id]).map(drop)
    }

    /// Has every file judged again that differs from its record in the log, and about which another tool
    /// has an entry in the log file `source`.
    pub fn recheck_files_of_foreign_entries(&self, source: i64) -> Result<()> {
        let sql = "UPDATE record_files SET recheck = 1 WHERE state <> 'clean' AND concept_id IN (
                     SELECT id FROM other_lines CROSS JOIN entities ON kind = 'record' AND id = concept_id
                     WHERE source = ? AND fields NOT NULL)";
        self.run(sql, [source]).map(drop)
    }

    /// Every file that does not say what the log says, by id.
    pub fn unclean_files(&self) -> Result<Vec<(String, FileState, Option<FileFault>)>> {
        self.files_where("state <> 'clean'")
    }

    /// Every file that is passed over: stale, conflicted or unreadable.
    pub fn unserved_files(&self) -> Result<Vec<(String, FileState, Option<FileFault>)>> {
        self.files_where("state <> 'clean' AND state IN ('stale', 'conflicted', 'unreadable')")
    }

    fn files_where(&self, condition: &str) -> Result<Vec<(String, FileState, Option<FileFault>)>> {
        let sql = format!(
            "SELECT concept_id, state, fault, fault_line FROM record_files INDEXED BY record_files_unclean
             WHERE {condition} ORDER BY concept_id"
        );
        self.all(&sql, [], |row| {
            let line = row.get::<_, Option<u32>>(3)?.unwrap_or(1) as usize;
            let fault = row.get::<_, Option<String>>(2)?.map(|reason| FileFault { line, reason });
            Ok((row.get(0)?, FileState::parse(row.get_ref(1)?.as_str()?), fault))
        })
    }

    /// The records of the log that have no file, by id.
    pub fn records_without_file(&self) -> Result<Vec<String>> {
        let sql = "SELECT concept_id FROM records EXCEPT SELECT concept_id FROM record_files ORDER BY 1";
        self.all(sql, [], |row| row.get(0))
    }
}

impl Batch<'_> {
    /// Records what a file says now, given what was known of it. `None` if it is gone.
    pub fn set_file(&mut self, id: &str, before: Option<KnownFile>, now: Option<FileRow>) -> Result<()> {
        let known = now.as_ref().map(|row| row.known);
        if before.is_some() {
            self.store.run("DELETE FROM record_files WHERE concept_id = ?", [id])?;
        }
        if let Some(FileRow { known, fault, working }) = now {
            self.store.run(
                "INSERT INTO record_files VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![
                    id,
                    known.signature,
                    known.state.as_str(),
                    known.recheck,
                    fault.as_ref().map(|fault| &fault.reason),
                    fault.as_ref().map(|fault| fault.line as i64),
                    working.map(|fields| fields.to_json()),
                ],
            )?;
        }
        let mut both = before.iter().chain(&known);
        self.digest_change ^= both.clone().fold(0, |digest, file| digest ^ file.signature);
        if both.any(|file| file.state == FileState::Working) {
            // This may enter a row, which must not be one that is reserved.
            self.settle()?;
            self.store.project_working_copy(id)
        } else {
            Ok(())
        }
    }
}
