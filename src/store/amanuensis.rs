//! Reads the database of Amanuensis, the tool whose method the survey follows.
//!
//! It has no schema version, and grows by adding tables and columns. So each table is read if it is
//! there, and each row by the names of its columns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};
use serde_json::{Map, Value};

use super::{DatabaseCopy, open};
use crate::format::amanuensis::{GitState, Identity, Survey, Table, UnreadableRow};
use crate::model::{Code, Error, Result, ids};

/// Every version of an Amanuensis store has these.
const AMANUENSIS_TABLES: [&str; 4] = ["file_ledger", "findings", "dispositions", "concerns"];
const FIELDBOOK_TABLES: [&str; 2] = ["events", "visible"];

/// What a file turned out to be.
pub enum Database {
    Amanuensis(Box<Survey>),
    Fieldbook,
    OtherKind,
    NotSqlite,
}

/// The database that `path` means: itself, or the one in that folder or project.
pub fn database_in(path: &Path) -> Option<PathBuf> {
    [path.to_owned(), path.join("memory.db"), path.join(".amanuensis/memory.db")]
        .into_iter()
        .find(|file| file.is_file())
}

pub fn of_another_kind(database: &Path) -> Error {
    let fact = format!(
        "{} is a SQLite database of another kind: neither Amanuensis nor Fieldbook wrote it",
        database.display()
    );
    Error::new(Code::Unreadable, fact, "Give the `memory.db` of the survey.")
}

/// Reads the file without creating, locking or changing anything beside it.
pub fn read(path: &Path) -> Result<Database> {
    let Some(copy) = DatabaseCopy::of(path)? else { return Ok(Database::NotSqlite) };
    read_copy(&open::connect_read_only(&copy.path())?).map_err(|cause| {
        let hint = "Copy it again while no program is writing to it, with its `-wal` file if it has one.";
        Error::new(Code::Unreadable, format!("the database {} cannot be read: {cause}", path.display()), hint)
    })
}

fn read_copy(conn: &Connection) -> rusqlite::Result<Database> {
    let mut names = conn.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")?;
    let names: Vec<String> = names.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let has_all = |tables: &[&str]| tables.iter().all(|table| names.iter().any(|name| name == table));
    if !has_all(&AMANUENSIS_TABLES) {
        return Ok(if has_all(&FIELDBOOK_TABLES) { Database::Fieldbook } else { Database::OtherKind });
    }
    let mut tables = Tables { conn, unread: BTreeMap::new(), read: BTreeMap::new(), unreadable: Vec::new() };
    for name in names.into_iter().filter(|name| !name.starts_with("sqlite_")) {
        let sql = format!("SELECT count(*) FROM \"{}\"", name.replace('"', "\"\""));
        tables.unread.insert(name, conn.query_row(&sql, [], |row| row.get::<_, u32>(0))? as usize);
    }
    let mut survey = Survey {
        subsystems: tables.rows()?,
        explanations: tables.rows()?,
        narratives: tables.rows()?,
        artifacts: tables.rows()?,
        kept_artifacts: tables.rows()?,
        artifact_withdrawals: tables.rows()?,
        declinations: tables.rows()?,
        files: tables.rows()?,
        concerns: tables.rows()?,
        dispositions: tables.rows()?,
        disposition_evidence: tables.rows()?,
        evidence: tables.rows()?,
        claims: tables.rows()?,
        claim_evidence: tables.rows()?,
        validity_events: tables.rows()?,
        supersessions: tables.rows()?,
        challenges: tables.rows()?,
        findings: tables.rows()?,
        finding_evidence: tables.rows()?,
        resolutions: tables.rows()?,
        contradictions: tables.rows()?,
        contradiction_resolutions: tables.rows()?,
        carried: tables.rows()?,
        carried_outcomes: tables.rows()?,
        seams: tables.rows()?,
        terms: tables.rows()?,
        term_scopes: tables.rows()?,
        notes: tables.rows()?,
        ..Survey::default()
    };
    let (identity, git_state) = (tables.rows::<Identity>()?.pop(), tables.rows::<GitState>()?.pop());
    survey.generation = identity.map(|identity| identity.store_generation).unwrap_or_else(|| {
        // An early store has no identity, so it is known by how it began.
        let beginning = [
            git_state.and_then(|state| state.onboarding_sha),
            survey.subsystems.first().and_then(|first| first.created_at.clone()),
            survey.concerns.first().and_then(|first| first.discovered_at.clone()),
        ];
        ids::sha256(beginning.map(Option::unwrap_or_default).join("\n"))[..32].to_owned()
    });
    tables.unread.retain(|_, count| *count > 0);
    (survey.rows_read, survey.rows_not_read, survey.unreadable) =
        (tables.read, tables.unread, tables.unreadable);
    Ok(Database::Amanuensis(survey.into()))
}

/// The tables of one database, each with its count of rows.
struct Tables<'a> {
    conn: &'a Connection,
    unread: BTreeMap<String, usize>,
    read: BTreeMap<String, usize>,
    unreadable: Vec<UnreadableRow>,
}

impl Tables<'_> {
    /// A row that cannot be read is noted, and hides no other.
    fn rows<T: Table>(&mut self) -> rusqlite::Result<Vec<T>> {
        let Some((table, count)) = self.unread.remove_entry(T::NAME) else { return Ok(Vec::new()) };
        let mut statement = self.conn.prepare(&format!("SELECT * FROM {table} NOT INDEXED"))?;
        let mut rows = Vec::new();
        for (parsed, row) in statement.query_map([], |row| Ok(parse(row)))?.zip(1..) {
            match parsed? {
                Ok(parsed) => rows.push(parsed),
                Err(reason) => self.unreadable.push(UnreadableRow { table: table.clone(), row, reason }),
            }
        }
        self.read.insert(table, count);
        Ok(rows)
    }
}

fn parse<T: Table>(row: &Row) -> Result<T, String> {
    let mut columns = Map::new();
    for (index, name) in row.as_ref().column_names().enumerate() {
        let text = match row.get_ref(index).map_err(|cause| cause.to_string())? {
            ValueRef::Null => continue,
            ValueRef::Integer(number) => number.to_string(),
            ValueRef::Real(number) => number.to_string(),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                str::from_utf8(bytes).map_err(|_| format!("its `{name}` is not UTF-8"))?.trim().to_owned()
            }
        };
        columns.extend((!text.is_empty()).then(|| (name.to_owned(), text.into())));
    }
    serde_json::from_value(Value::Object(columns))
        .map_err(|cause| cause.to_string().replace("missing field", "it has no"))
}
