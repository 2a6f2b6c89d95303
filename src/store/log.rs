//! The `events` table, and what is known of the log's files and of their other lines.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::{Row, params};
use schemars::JsonSchema;
use sea_query::{Expr, ExprTrait, Query};
use serde::Serialize;

use super::{Batch, Store, failure, open};
use crate::format::log::{self, EventLine, Line, LogEntry};
use crate::model::{Result, time};

/// A line of the log that cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LogFault {
    pub file: String,
    pub line: usize,
    pub text: String,
    pub reason: String,
}

/// The `fault` of an event in a copy of the log. Such a row has the event's id as its `text`.
const COPIED: &str = "it is in a copy of the log";

/// A conflict copy or backup of a log file.
pub struct LogCopy {
    pub file: String,
    pub events: usize,
    /// How many of those the log lacks.
    pub missing: usize,
}

/// What is odd about the log.
#[derive(Debug, Default)]
pub struct LogHealth {
    pub malformed: usize,
    /// Events with a key or an operation of a later release.
    pub unknown: usize,
    /// Ids that two different lines have.
    pub twins: Vec<String>,
}

/// An event that this store has seen and this checkout's log does not hold.
#[derive(Debug, Serialize, JsonSchema)]
pub struct HiddenEvent {
    pub id: String,
    #[serde(flatten)]
    pub entry: LogEntry,
    #[serde(skip)]
    pub seq: i64,
}

/// Reads the one key of an entry that has no column.
const ON_BEHALF_OF: &str =
    "CASE WHEN instr(line, 'onBehalfOf') AND json_valid(line) THEN json_extract(line, '$.onBehalfOf') END";

/// Narrows a listing of the log.
#[derive(Debug, Default)]
pub struct LogFilter<'a> {
    /// The entity that an entry is about, or its target.
    pub concept_id: Option<&'a str>,
}

/// Reads the columns `at, actor, operation, concept_id, target`.
pub(super) fn read_entry(row: &Row) -> rusqlite::Result<LogEntry> {
    Ok(LogEntry {
        at: row.get(0)?,
        by: row.get(1)?,
        operation: row.get(2)?,
        concept_id: row.get(3)?,
        target: row.get(4)?,
        on_behalf_of: None,
    })
}

/// Visits the visible events of the database at `path`, of any schema version, without changing it.
pub fn read_lines(path: &Path, mut visit: impl FnMut(EventLine) -> Result<()>) -> Result<()> {
    let conn = open::connect_read_only(path)?;
    let mut statement = conn.prepare("SELECT line FROM visible JOIN events USING (seq) ORDER BY seq")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        if let Line::Event(line) = log::parse(row.get_ref(0)?.as_bytes().unwrap_or_default()) {
            visit(*line)?;
        }
    }
    Ok(())
}

impl Store {
    /// Copies the events of a damaged database row by row, so that a bad page costs only its own.
    /// Says whether every one could be read.
    pub(super) fn keep_readable_events(&self, damaged: &Path) -> Result<bool> {
        const FAILURES_IN_A_ROW: usize = 10_000;
        let Ok(conn) = open::connect_read_only(damaged) else { return Ok(false) };
        let Ok(mut select) = conn.prepare("SELECT line FROM events WHERE seq = ?") else { return Ok(false) };
        let (mut failures, mut is_whole) = (0, true);
        for seq in 1_i64.. {
            match select.query_row([seq], |row| Ok(log::parse(row.get_ref(0)?.as_bytes()?))) {
                Ok(Line::Event(line)) => failures = self.keep_event(&line).map(|_| 0)?,
                Err(rusqlite::Error::QueryReturnedNoRows) => break,
                _ if failures == FAILURES_IN_A_ROW => break,
                _ => (failures, is_whole) = (failures + 1, false),
            }
        }
        Ok(is_whole)
    }

    /// Appends a line to `events` unless it is there. Gives its row, and whether its id is new.
    pub(super) fn keep_event(&self, line: &EventLine) -> Result<(i64, bool)> {
        let same_id: Vec<(i64, bool)> =
            self.all("SELECT seq, line = ? FROM events WHERE id = ?", [&line.text, &line.id], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?;
        if let Some((seq, _)) = same_id.iter().find(|(_, is_same)| *is_same) {
            return Ok((*seq, false));
        }
        let LogEntry { at, by, operation, concept_id, target, .. } = &line.entry;
        // `OR FAIL` spares the statement a journal of its own; there is nothing of one row to undo.
        self.run(
            "INSERT OR FAIL INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![line.id, at, by, operation, concept_id, target, line.store, line.sha256, line.text],
        )?;
        Ok((self.conn.last_insert_rowid(), same_id.is_empty()))
    }

    pub fn event_line(&self, seq: i64) -> Result<EventLine> {
        let parse = |row: &Row| Ok(log::parse(row.get_ref(0)?.as_bytes()?));
        match self.first("SELECT line FROM events WHERE seq = ?", [seq], parse)? {
            Some(Line::Event(line)) => Ok(*line),
            _ => Err(failure::damaged(format!("row {seq} of events cannot be read"))),
        }
    }

    pub fn is_visible(&self, event_id: &str) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM events JOIN visible USING (seq) WHERE id = ?", [event_id])? > 0)
    }

    pub fn visible_events(&self) -> Result<usize> {
        self.count("SELECT count(*) FROM visible", [])
    }

    /// The number and signature of a log file, as last taken in.
    pub fn log_file(&self, name: &str) -> Result<Option<(i64, i64)>> {
        let sql = "SELECT source, signature FROM log_files WHERE name = ?";
        self.first(sql, [name], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The name of every known log file, by its signature.
    pub fn log_signatures(&self) -> Result<HashMap<i64, String>> {
        self.all("SELECT signature, name FROM log_files", [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The rows of `events` that a log file held, by the fingerprints of their lines.
    pub fn held_by(&self, source: i64) -> Result<HashMap<i64, i64>> {
        self.all("SELECT fingerprint, seq FROM held WHERE source = ?", [source], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }

    /// The log's entries, ours and other tools', by time. Exact duplicates are given once.
    pub fn log_entries(&self, filter: &LogFilter) -> Result<Vec<LogEntry>> {
        let about = |id: &str| Expr::col("concept_id").eq(id).or(Expr::col("target").eq(id));
        let query = Query::select()
            .columns(["at", "actor", "operation", "concept_id", "target", "event_id"])
            .expr(Expr::cust(ON_BEHALF_OF))
            .from("event_log")
            .and_where_option(filter.concept_id.map(about))
            .to_owned();
        let mut entries: Vec<_> = self.select(&query, |row| {
            let on_behalf_of = row.get_ref(6)?.as_str().ok().map(str::to_owned);
            let entry = LogEntry { on_behalf_of, ..read_entry(row)? };
            Ok((time::parse(&entry.at), row.get::<_, Option<String>>(5)?, entry))
        })?;
        // Another tool's entries of one moment have no id to order them, and keep the order of the file.
        entries.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let mut seen = std::collections::BTreeSet::new();
        entries.retain(|(_, id, entry)| id.is_some() || seen.insert(entry.clone()));
        Ok(entries.into_iter().map(|(.., entry)| entry).collect())
    }

    /// The first `limit` lines that cannot be read.
    pub fn log_faults(&self, limit: usize) -> Result<Vec<LogFault>> {
        let sql = "SELECT name, number, text, fault FROM other_lines JOIN log_files USING (source)
                   WHERE fault IS NOT NULL AND fault <> ? ORDER BY name, number LIMIT ?";
        self.all(sql, params![COPIED, i64::try_from(limit).unwrap_or(-1)], |row| {
            let line = row.get::<_, u32>(1)? as usize;
            Ok(LogFault { file: row.get(0)?, line, text: row.get(2)?, reason: row.get(3)? })
        })
    }

    /// Other tools' entries about a record, each with its file and line number, in that order.
    pub fn foreign_lines(&self, id: &str) -> Result<Vec<(String, usize, LogEntry)>> {
        let sql = "SELECT at, actor, operation, concept_id, target, name, number
                   FROM other_lines CROSS JOIN log_files USING (source) WHERE concept_id = ? ORDER BY name, number";
        self.all(sql, [id], |row| Ok((row.get(5)?, row.get::<_, u32>(6)? as usize, read_entry(row)?)))
    }

    /// The copies of log files that hold events, by name.
    pub fn log_copies(&self) -> Result<Vec<LogCopy>> {
        let sql = "SELECT name, count(*),
                     sum(NOT EXISTS (SELECT 1 FROM events e JOIN visible USING (seq) WHERE e.id = o.text))
                   FROM other_lines o INDEXED BY other_lines_at_fault CROSS JOIN log_files USING (source)
                   WHERE fault IS NOT NULL AND fault = ? GROUP BY name ORDER BY name";
        self.all(sql, [COPIED], |row| {
            let count = |column| row.get::<_, u32>(column).map(|count| count as usize);
            Ok(LogCopy { file: row.get(0)?, events: count(1)?, missing: count(2)? })
        })
    }

    pub fn log_health(&self) -> Result<LogHealth> {
        let remarkable = "FROM visible INDEXED BY visible_remarkable WHERE (is_unknown OR has_twin)";
        let twins = format!("SELECT id FROM events WHERE seq IN (SELECT seq {remarkable} AND has_twin)");
        let mut twins: Vec<String> = self.all(&twins, [], |row| row.get(0))?;
        twins.sort();
        Ok(LogHealth {
            malformed: self
                .count("SELECT count(*) FROM other_lines WHERE fault IS NOT NULL AND fault <> ?", [COPIED])?,
            unknown: self.count(&format!("SELECT count(*) {remarkable} AND is_unknown"), [])?,
            twins,
        })
    }

    /// The events that have left this checkout's log, in the order in which they came.
    pub fn hidden_events(&self) -> Result<Vec<HiddenEvent>> {
        let sql = "SELECT at, actor, operation, concept_id, target, id, max(seq) FROM events
                   WHERE id NOT IN (SELECT id FROM visible JOIN events USING (seq)) GROUP BY id ORDER BY 7";
        self.all(sql, [], |row| {
            Ok(HiddenEvent { entry: read_entry(row)?, id: row.get(5)?, seq: row.get(6)? })
        })
    }
}

impl Batch<'_> {
    /// The number of a log file, which is entered if it is new.
    pub fn source(&mut self, name: &str) -> Result<i64> {
        if let Some((source, _)) = self.store.log_file(name)? {
            return Ok(source);
        }
        self.store.run("INSERT INTO log_files (name, signature) VALUES (?, 0)", [name])?;
        Ok(self.store.conn.last_insert_rowid())
    }

    /// Records a log file's signature. `None` if it is gone, once its events have been released.
    pub fn set_log_file(&mut self, name: &str, signature: Option<i64>) -> Result<()> {
        let before = self.store.log_file(name)?.map_or(0, |(_, signature)| signature);
        self.digest_change ^= before ^ signature.unwrap_or(0);
        match signature {
            Some(signature) => {
                self.store.run("UPDATE log_files SET signature = ? WHERE name = ?", params![signature, name])
            }
            None => self.store.run("DELETE FROM log_files WHERE name = ?", [name]),
        }
        .map(drop)
    }

    pub fn forget_other_lines(&mut self, source: i64) -> Result<()> {
        self.store.run("DELETE FROM other_lines WHERE source = ?", [source]).map(drop)
    }

    /// Notes an event in a copy of the log, and keeps it hidden.
    pub fn copied_line(&mut self, source: i64, number: usize, line: &EventLine) -> Result<()> {
        self.store.keep_event(line)?;
        self.other_line(source, number, &line.id, Err(COPIED))
    }

    /// Notes a line that is no event of ours: another tool's entry, or why it cannot be read.
    pub fn other_line(
        &mut self,
        source: i64,
        number: usize,
        text: &str,
        what: Result<&LogEntry, &str>,
    ) -> Result<()> {
        let entry = what.ok();
        let sql = "INSERT INTO other_lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            source,
            number as i64,
            text,
            what.err(),
            entry.map(|entry| &entry.at),
            entry.map(|entry| &entry.by),
            entry.map(|entry| &entry.operation),
            entry.map(|entry| &entry.concept_id),
            entry.and_then(|entry| entry.target.as_ref()),
        ];
        self.store.run(sql, values).map(drop)
    }
}
