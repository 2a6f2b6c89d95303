//! The numbered steps. rusqlite_migration applies them; refinery keeps the ledger of their checksums.
//!
//! Neither crate is safe when processes race, so [`to_latest`] runs under the migration lock.

use std::collections::HashMap;
use std::path::Path;

use refinery::{Migration, Runner, Target};
use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};
use schemars::JsonSchema;
use serde::Serialize;

use super::{failure, open};
use crate::model::{Code, Error, IoContext, Result, fault};

/// Each step's name, SQL and checksum. A released step is never edited. The checksum is refinery's; it is
/// written out because having refinery work it out costs a short command a millisecond.
const STEPS: [(&str, &str, u64); 5] = [
    (
        "V1__events_and_records",
        include_str!("../../migrations/V1__events_and_records.sql"),
        7011697140898114030,
    ),
    ("V2__survey", include_str!("../../migrations/V2__survey.sql"), 4674431882210957155),
    ("V3__cited_words", include_str!("../../migrations/V3__cited_words.sql"), 12722090980761533839),
    (
        "V4__word_blocks_and_file_digests",
        include_str!("../../migrations/V4__word_blocks_and_file_digests.sql"),
        18115414157145896181,
    ),
    ("V5__scopes", include_str!("../../migrations/V5__scopes.sql"), 699544169986183191),
];

pub const SCHEMA_VERSION: i64 = STEPS.len() as i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StepState {
    Applied,
    Pending,
    /// The database was made by other SQL than this release has under that name.
    Edited,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct MigrationStep {
    pub version: i64,
    pub name: &'static str,
    pub state: StepState,
}

/// How the database at `path` stands to each step. This changes nothing.
pub fn migration_steps(path: &Path) -> Result<Vec<MigrationStep>> {
    let conn = if path.exists() { open::connect_read_only(path)? } else { Connection::open_in_memory()? };
    refuse_newer(&conn)?;
    steps(&conn, &ledger(&conn)?)
}

fn version(conn: &Connection) -> Result<i64> {
    Ok(conn.query_row("PRAGMA user_version", [], |row| row.get(0))?)
}

pub fn refuse_newer(conn: &Connection) -> Result<()> {
    match version(conn)? {
        found if found > SCHEMA_VERSION => Err(Error::new(
            Code::SchemaTooNew,
            format!("memory.db has schema version {found}, and this release knows up to {SCHEMA_VERSION}"),
            "Upgrade Fieldbook. Or move the base's `.local/` folder away, and it is rebuilt from the log.",
        )),
        _ => Ok(()),
    }
}

fn ledger_entries() -> Result<Vec<Migration>> {
    STEPS.iter().map(|(name, sql, _)| Migration::unapplied(name, sql).map_err(Error::internal)).collect()
}

/// The recorded checksum of each version.
fn ledger(conn: &Connection) -> Result<HashMap<i64, String>> {
    if !conn.table_exists(None, "refinery_schema_history")? {
        return Ok(HashMap::new());
    }
    let mut statement = conn.prepare("SELECT version, checksum FROM refinery_schema_history")?;
    let entries = statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(entries.collect::<rusqlite::Result<_>>()?)
}

fn steps(conn: &Connection, ledger: &HashMap<i64, String>) -> Result<Vec<MigrationStep>> {
    let applied = version(conn)?;
    let step = |(version, (name, _, ours)): (i64, (&'static str, _, u64))| {
        let state = match ledger.get(&version) {
            Some(checksum) if *checksum != ours.to_string() => StepState::Edited,
            _ if version <= applied => StepState::Applied,
            _ => StepState::Pending,
        };
        MigrationStep { version, name, state }
    };
    Ok((1..).zip(STEPS).map(step).collect())
}

fn refuse_edited(conn: &Connection, ledger: &HashMap<i64, String>) -> Result<()> {
    match steps(conn, ledger)?.iter().find(|step| step.state == StepState::Edited) {
        Some(step) => {
            Err(failure::damaged(format!("migration {} differs from the one that made it", step.name)))
        }
        None => Ok(()),
    }
}

/// Fails unless every step is applied and in the ledger as this release has it.
pub fn check_current(conn: &Connection) -> Result<()> {
    let ledger = ledger(conn)?;
    refuse_edited(conn, &ledger)?;
    if version(conn)? == SCHEMA_VERSION && ledger.len() == STEPS.len() {
        return Ok(());
    }
    Err(failure::damaged("its version and its ledger of migrations disagree"))
}

pub fn to_latest(conn: &mut Connection, path: Option<&Path>) -> Result<()> {
    let recorded = ledger(conn)?;
    refuse_edited(conn, &recorded)?;
    let step = |name| fault::point(name).context("migrate", path.unwrap_or(Path::new("memory.db")));
    let from = version(conn)?;
    if from < 0 {
        return Err(failure::damaged(format!("it has the schema version {from}")));
    }
    if from < SCHEMA_VERSION {
        if let Some(path) = path.filter(|_| from > 0) {
            step("migrate:backup")?;
            let backup = path.with_file_name(format!("backup-v{from}.db"));
            open::create_by_umask(&backup);
            conn.backup(rusqlite::MAIN_DB, backup, None::<fn(rusqlite::backup::Progress)>)?;
        }
        step("migrate:apply")?;
        let migrations = Migrations::new(STEPS.iter().map(|(_, sql, _)| M::up(sql)).collect());
        migrations.to_latest(conn).map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => failure::damaged(other),
        })?;
    }
    if recorded.len() < STEPS.len() {
        step("migrate:ledger")?;
        let ledger = Runner::new(&ledger_entries()?).set_target(Target::Fake).set_grouped(true);
        // Refinery panics on a ledger row whose date or checksum was tampered with.
        let entered = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| ledger.run(conn)));
        entered.map_err(|_| failure::damaged("its ledger of migrations cannot be read"))?.map_err(
            |cause| {
                let hint = "Check the free disk space, then run `fieldbook migrate`.";
                Error::new(Code::Io, format!("cannot record the migrations of memory.db: {cause}"), hint)
            },
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_step_has_been_edited() {
        let checksums: Vec<u64> = ledger_entries().unwrap().iter().map(Migration::checksum).collect();
        assert_eq!(checksums, STEPS.map(|(.., pinned)| pinned));
    }
}
