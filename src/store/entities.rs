//! Entities of every kind: their folded state, and the events behind it.

use std::collections::HashMap;

use rusqlite::Row;

use super::projection::Slot;
use super::{Store, json_column};
use crate::model::{Change, Entity, Event, History, Key, Kind, Result, Step};

/// Events that change many entities, kept parsed so that folding each of those costs no more parsing.
#[derive(Default)]
pub struct ParsedEvents(HashMap<i64, (Event, HashMap<Key, Change>)>);

const KEPT_EVENTS: usize = 32;

/// Reads the columns `id, fields, heads, sides`.
pub(super) fn read_entity(row: &Row) -> rusqlite::Result<Entity> {
    let heads = row.get_ref(2)?.as_str_or_null()?.unwrap_or_default();
    Ok(Entity {
        id: row.get(0)?,
        fields: json_column(row, 1)?,
        heads: heads.split_whitespace().map(str::to_owned).collect(),
        sides: json_column(row, 3)?,
    })
}

impl Store {
    /// An entity as the log has it. For a record as it is served, see [`Store::record`].
    pub fn entity(&self, kind: Kind, id: &str) -> Result<Option<Entity>> {
        let sql =
            "SELECT id, fields, heads, sides FROM entities WHERE kind = ? AND id = ? AND fields NOT NULL";
        self.first(sql, [kind.as_str(), id], read_entity)
    }

    /// The length of an entity's fields as JSON, without reading them.
    pub fn stored_bytes(&self, key: &Key) -> Result<usize> {
        let sql = "SELECT octet_length(fields) FROM entities WHERE kind = ? AND id = ? AND fields NOT NULL";
        self.count(sql, [key.kind.as_str(), &key.id])
    }

    /// All entities of a kind, by id.
    pub fn entities(&self, kind: Kind) -> Result<Vec<Entity>> {
        let sql =
            "SELECT id, fields, heads, sides FROM entities WHERE kind = ? AND fields NOT NULL ORDER BY id";
        self.all(sql, [kind.as_str()], read_entity)
    }

    /// The entities of a kind whose field `subsystem_id` is this one, by id.
    pub fn entities_in(&self, kind: Kind, subsystem_id: &str) -> Result<Vec<Entity>> {
        let sql =
            "SELECT id, fields, heads, sides FROM entities WHERE kind = ? AND subsystem_id = ? ORDER BY id";
        self.all(sql, [kind.as_str(), subsystem_id], read_entity)
    }

    /// The ids of a kind, sorted. For records that includes working copies.
    pub fn ids(&self, kind: Kind) -> Result<Vec<String>> {
        if kind == Kind::Record {
            return self.all("SELECT concept_id FROM records ORDER BY concept_id", [], |row| row.get(0));
        }
        let sql = "SELECT id FROM entities WHERE kind = ? AND fields NOT NULL ORDER BY id";
        self.all(sql, [kind.as_str()], |row| row.get(0))
    }

    /// How many there are of a kind.
    pub fn total(&self, kind: Kind) -> Result<usize> {
        match kind {
            Kind::Record => self.count("SELECT count(*) FROM records", []),
            _ => {
                self.count("SELECT count(*) FROM entities WHERE kind = ? AND heads NOT NULL", [kind.as_str()])
            }
        }
    }

    /// Every contested entity, by kind and id.
    pub fn contested(&self) -> Result<Vec<Key>> {
        let sql = "SELECT kind, id FROM entities WHERE sides IS NOT NULL ORDER BY kind, id";
        let keys: Vec<(String, String)> = self.all(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(keys.into_iter().filter_map(|(kind, id)| Some(Key::new(Kind::parse(&kind)?, id))).collect())
    }

    /// The visible events that changed an entity.
    pub fn history(&self, kind: Kind, id: &str) -> Result<History> {
        let key = Key::new(kind, id);
        match self.row_of(&key)? {
            Some(row) => self.history_of_row(row, &key, &mut ParsedEvents::default()),
            None => Ok(History::new(Vec::new())),
        }
    }

    /// The newest visible events of an entity, even if none of them creates it.
    pub fn heads(&self, key: &Key) -> Result<Vec<String>> {
        let sql = "SELECT heads FROM entities WHERE kind = ? AND id = ?";
        let heads: Option<Option<String>> =
            self.first(sql, [key.kind.as_str(), &key.id], |row| row.get(0))?;
        Ok(match heads {
            None => Vec::new(),
            Some(Some(heads)) => heads.split_whitespace().map(str::to_owned).collect(),
            Some(None) => {
                self.history(key.kind, &key.id)?.steps().iter().map(|s| s.event_id.clone()).collect()
            }
        })
    }

    pub(super) fn history_of_row(&self, row: i64, key: &Key, parsed: &mut ParsedEvents) -> Result<History> {
        let mut steps = Vec::new();
        let touching: Vec<i64> =
            self.all("SELECT seq FROM touches WHERE entity = ?", [row], |row| row.get(0))?;
        for seq in touching {
            let (event, mut changes) = match parsed.0.remove(&seq) {
                Some(kept) => kept,
                None => {
                    let Some(mut event) = self.event_line(seq)?.event else { continue };
                    let changes = event.data.changes.drain(..).map(|change| (change.key(), change)).collect();
                    (event, changes)
                }
            };
            steps.extend(changes.remove(key).map(|change| Step::new(&event, change)));
            if changes.len() > 8 {
                if parsed.0.len() >= KEPT_EVENTS {
                    parsed.0.clear();
                }
                parsed.0.insert(seq, (event, changes));
            }
        }
        Ok(History::new(steps))
    }

    /// The number by which the search index knows an entity.
    pub fn row_of(&self, key: &Key) -> Result<Option<i64>> {
        let sql = "SELECT row FROM entities WHERE kind = ? AND id = ?";
        self.first(sql, [key.kind.as_str(), &key.id], |row| row.get(0))
    }

    /// The row of an entity that has one, with its state if a visible event creates it.
    pub(super) fn row_and_state(&self, key: &Key) -> Result<Option<(i64, Option<Entity>)>> {
        let sql = "SELECT id, fields, heads, sides, row FROM entities WHERE kind = ? AND id = ?";
        self.first(sql, [key.kind.as_str(), &key.id], |row| {
            Ok((row.get(4)?, Some(read_entity(row)?).filter(|entity| !entity.heads.is_empty())))
        })
    }

    pub(super) fn last_row(&self) -> Result<i64> {
        Ok(self.first("SELECT coalesce(max(row), 0) FROM entities", [], |row| row.get(0))?.unwrap_or(0))
    }

    /// The row of an entity, which is entered without a state if it has none.
    pub(super) fn claim_row(&self, key: &Key) -> Result<Slot> {
        if let Some(row) = self.row_of(key)? {
            return Ok(Slot { row, is_new: false });
        }
        self.run("INSERT INTO entities (kind, id) VALUES (?, ?)", [key.kind.as_str(), &key.id])?;
        Ok(Slot { row: self.conn.last_insert_rowid(), is_new: true })
    }

    pub(super) fn drop_row_if_unused(&self, row: i64) -> Result<()> {
        let sql =
            "DELETE FROM entities WHERE row = ?1 AND NOT EXISTS (SELECT 1 FROM touches WHERE entity = ?1)";
        self.run(sql, [row]).map(drop)
    }
}
