//! The records and claims that speak for whole sets of paths, through a check or a glob anchor.

use rusqlite::{Row, params};
use serde_json::json;

use super::{Store, json_column};
use crate::model::check::Checks;
use crate::model::entities::{Claim, SurveyItem};
use crate::model::paths::{PathSet, fixed_part, folders_above, has_wildcard};
use crate::model::record::Record;
use crate::model::{Entity, EntityType, Id, Key, Kind, Result};

/// The paths that one check or one anchor covers.
pub struct Scope {
    pub key: Key,
    pub paths: PathSet,
    pub is_check: bool,
    /// False for a record that is superseded or rejected, and for a claim that is not current.
    pub is_live: bool,
}

/// A row of `scopes`, without its item's key.
pub struct ScopeRow {
    source: &'static str,
    paths: String,
    exceptions: String,
    is_live: bool,
}

/// An anchor on a folder other than the root is found by its name in `record_refs`, and has no row.
pub fn of_record(record: &Record) -> Vec<ScopeRow> {
    let is_live = record.standing().is_live();
    let anchors = record.anchors().into_iter().filter(|anchor| anchor.elsewhere.is_none());
    let globs = anchors.filter(|anchor| has_wildcard(&anchor.file) || fixed_part(&anchor.file).is_empty());
    let rows = globs.map(|anchor| row("anchor", &[anchor.file], &[], is_live));
    rows.chain(of_checks(&record.checks(), is_live)).collect()
}

pub fn of_claim(entity: &Entity) -> Vec<ScopeRow> {
    let claim = Claim::read(entity);
    of_checks(&claim.checks, !claim.is_closed()).collect()
}

fn of_checks(checks: &Checks, is_live: bool) -> impl Iterator<Item = ScopeRow> {
    checks.iter().map(move |check| match check {
        Ok(check) => row("check", &check.paths, &check.except, is_live),
        Err(_) => row("check", &[], &[], is_live),
    })
}

fn row(source: &'static str, paths: &[String], exceptions: &[String], is_live: bool) -> ScopeRow {
    ScopeRow { source, paths: json!(paths).to_string(), exceptions: json!(exceptions).to_string(), is_live }
}

fn read_key(row: &Row) -> rusqlite::Result<Key> {
    let kind = Kind::parse(row.get_ref(0)?.as_str()?).ok_or(rusqlite::Error::InvalidQuery)?;
    Ok(Key::new(kind, row.get::<_, String>(1)?))
}

impl Store {
    pub(super) fn save_scopes(&self, kind: Kind, id: &str, rows: Vec<ScopeRow>, is_new: bool) -> Result<()> {
        if !is_new {
            self.run("DELETE FROM scopes WHERE id = ? AND kind = ?", [id, kind.as_str()])?;
        }
        for ScopeRow { source, paths, exceptions, is_live } in rows {
            let values = params![kind.as_str(), id, source, paths, exceptions, is_live];
            self.run("INSERT OR IGNORE INTO scopes VALUES (?, ?, ?, ?, ?, ?)", values)?;
        }
        Ok(())
    }

    pub fn scopes(&self) -> Result<Vec<Scope>> {
        let sql = "SELECT kind, id, paths, exceptions, source = 'check', is_live FROM scopes";
        self.all(sql, [], |row| {
            let (paths, exceptions): (Vec<String>, Vec<String>) =
                (json_column(row, 2)?, json_column(row, 3)?);
            let paths = PathSet::new(&paths, &exceptions);
            Ok(Scope { key: read_key(row)?, paths, is_check: row.get(4)?, is_live: row.get(5)? })
        })
    }

    /// Whether a folder anchor, a glob anchor or a check speaks for this path.
    pub fn is_covered(&self, path: &str) -> Result<bool> {
        for folder in folders_above(path) {
            if !self.records_anchored_on_folder(folder)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(self.scopes()?.iter().any(|scope| scope.paths.covers(path)))
    }

    /// Every live record and claim that has checks, with them.
    pub fn live_checks(&self) -> Result<Vec<(Key, Checks)>> {
        let sql =
            "SELECT DISTINCT kind, id FROM scopes WHERE source = 'check' AND is_live ORDER BY 1 DESC, 2";
        let with_checks = |key: Key| -> Result<(Key, Checks)> {
            let checks = match key.kind {
                Kind::Record => self.record(&key.id)?.map(|record| record.checks()),
                _ => self.get::<Claim>(&Id::new(&key.id))?.map(|claim| claim.checks),
            };
            Ok((key, checks.unwrap_or_default()))
        };
        let keys: Vec<Key> = self.all(sql, [], read_key)?;
        keys.into_iter().map(with_checks).collect()
    }
}
