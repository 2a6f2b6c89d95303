//! The one way in which the derived tables change, for a write and for text that is taken in alike.

use std::collections::{BTreeMap, HashMap};

use rusqlite::params;

use super::projection::{Projection, Slot};
use super::{Store, entities};
use crate::format::log::EventLine;
use crate::model::{Entity, Event, Key, Result, ids};
use crate::platform::parallel::read_ahead;

/// Raise this when a release would derive something else from the same text, as when it learns an
/// operation or writes a record's file differently. Every store then takes its text in afresh.
const DERIVATION: i64 = 5;

/// How many changed entities are kept in memory before they are written out.
const PENDING_LIMIT: usize = 1000;

/// From this many on, a second thread projects them.
const MANY_ENTITIES: usize = 100;

/// Changes to what this checkout holds. It runs inside a transaction, and must be finished.
pub struct Batch<'a> {
    pub(super) store: &'a Store,
    /// The XOR of the file signatures that came and went.
    pub(super) digest_change: i64,
    /// Entities that every new event simply followed.
    advanced: HashMap<Key, (Slot, Entity)>,
    /// Entities whose whole history must be folded again.
    unsettled: BTreeMap<Key, Slot>,
    /// The highest row that was given to a new entity, while some are not saved.
    last_reserved: Option<i64>,
}

impl Store {
    pub fn batch(&self) -> Batch<'_> {
        let (advanced, unsettled, last_reserved) = Default::default();
        Batch { store: self, digest_change: 0, advanced, unsettled, last_reserved }
    }

    /// The XOR of the signatures of all files as they were taken in. `None` if other rules than this
    /// release's made the derived tables, so that they must be [forgotten](Store::forget_text).
    pub fn files_digest(&self) -> Result<Option<i64>> {
        let sql = "SELECT files_digest FROM local_state WHERE derivation = ?";
        self.first(sql, [derivation()], |row| row.get(0))
    }

    /// Empties the local and derived tables. The events stay, hidden until a log holds them.
    pub fn forget_text(&self) -> Result<()> {
        let local = ["log_files", "held", "other_lines", "record_files", "visible", "touches", "entities"];
        for table in local.iter().chain(super::records::TABLES).chain(super::survey::TABLES) {
            self.conn.execute(&format!("DELETE FROM {table}"), [])?;
        }
        super::search_index::clear(self)?;
        self.run("INSERT OR REPLACE INTO local_state VALUES (1, ?, 0)", [derivation()]).map(drop)
    }
}

/// A migration may add a derived table, which then has to be filled.
fn derivation() -> i64 {
    super::SCHEMA_VERSION * 1000 + DERIVATION
}

impl Batch<'_> {
    /// Notes that the log file `source` holds this line. False if it already did.
    pub fn hold(&mut self, source: i64, line: EventLine) -> Result<bool> {
        let (seq, is_first_of_id) = self.store.keep_event(&line)?;
        let fingerprint = ids::fingerprint(line.text.as_bytes());
        if self.store.run("INSERT OR IGNORE INTO held VALUES (?, ?, ?)", [seq, source, fingerprint])? == 0 {
            return Ok(false);
        }
        if is_first_of_id {
            self.show(seq, line, false)?
        } else {
            self.choose_among(&line.id)?
        }
        Ok(true)
    }

    /// Notes that the log file `source` no longer holds this event.
    pub fn release(&mut self, source: i64, seq: i64) -> Result<()> {
        self.store.run("DELETE FROM held WHERE seq = ? AND source = ?", [seq, source])?;
        let id: Option<String> =
            self.store.first("SELECT id FROM events WHERE seq = ?", [seq], |row| row.get(0))?;
        id.map_or(Ok(()), |id| self.choose_among(&id))
    }

    /// Of the held lines with this id, the one with the lowest digest is visible.
    fn choose_among(&mut self, id: &str) -> Result<()> {
        let lines: Vec<(i64, bool, bool)> = self.store.all(
            "SELECT seq, EXISTS (SELECT 1 FROM held h WHERE h.seq = e.seq),
               EXISTS (SELECT 1 FROM visible v WHERE v.seq = e.seq)
             FROM events e WHERE id = ? ORDER BY sha256, line",
            [id],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
        )?;
        let held: Vec<i64> = lines.iter().filter(|(_, is_held, _)| *is_held).map(|(seq, ..)| *seq).collect();
        let shown = lines.iter().find(|(.., is_visible)| *is_visible).map(|(seq, ..)| *seq);
        let (chosen, has_twin) = (held.first().copied(), held.len() > 1);
        if shown == chosen {
            return self
                .store
                .run("UPDATE visible SET has_twin = ? WHERE seq = ?", params![has_twin, shown])
                .map(drop);
        }
        if let Some(seq) = shown {
            self.hide(seq)?;
        }
        chosen.map_or(Ok(()), |seq| self.show(seq, self.store.event_line(seq)?, has_twin))
    }

    fn show(&mut self, seq: i64, line: EventLine, has_twin: bool) -> Result<()> {
        self.store.run("INSERT INTO visible VALUES (?, ?, ?)", params![seq, line.is_unknown, has_twin])?;
        let Some(Event { id, parents, data, .. }) = line.event else { return Ok(()) };
        for change in data.changes {
            let key = change.key();
            let (slot, entity) = self.take_out(&key, change.create)?;
            self.store.run("INSERT INTO touches VALUES (?, ?)", [slot.row, seq])?;
            match entity.filter(|entity| entity.is_followed_by(&parents)) {
                Some(mut entity) => {
                    entity.advance(&id, change);
                    self.advanced.insert(key, (slot, entity));
                }
                None => drop(self.unsettled.insert(key, slot)),
            }
        }
        if self.advanced.len() >= PENDING_LIMIT { self.save_advanced() } else { Ok(()) }
    }

    fn hide(&mut self, seq: i64) -> Result<()> {
        self.store.run("DELETE FROM visible WHERE seq = ?", [seq])?;
        for change in self.store.event_line(seq)?.event.into_iter().flat_map(|event| event.data.changes) {
            let key = change.key();
            let (slot, _) = self.take_out(&key, false)?;
            self.store.run("DELETE FROM touches WHERE entity = ? AND seq = ?", [slot.row, seq])?;
            self.unsettled.insert(key, slot);
        }
        Ok(())
    }

    /// An entity's row, and its state where that is known. The caller puts it among the advanced or the
    /// unsettled. A new entity has a state, an empty one, only for an event that `creates` it.
    fn take_out(&mut self, key: &Key, creates: bool) -> Result<(Slot, Option<Entity>)> {
        if let Some((slot, entity)) = self.advanced.remove(key) {
            return Ok((slot, Some(entity)));
        }
        if let Some(slot) = self.unsettled.remove(key) {
            return Ok((slot, None));
        }
        if let Some((row, entity)) = self.store.row_and_state(key)? {
            return Ok((Slot { row, is_new: false }, entity));
        }
        let row = self.last_reserved.map_or_else(|| self.store.last_row(), Ok)? + 1;
        self.last_reserved = Some(row);
        Ok((Slot { row, is_new: true }, creates.then(|| Entity { id: key.id.clone(), ..Entity::default() })))
    }

    fn save_advanced(&mut self) -> Result<()> {
        // FTS5 writes out a segment whenever a rowid is lower than the one before.
        let mut advanced: Vec<_> = self.advanced.drain().collect();
        advanced.sort_unstable_by_key(|(_, (slot, _))| slot.row);
        let is_much = advanced.len() >= MANY_ENTITIES;
        let projections = advanced.into_iter().map(|(key, (slot, entity))| {
            let projection = Projection::new(slot, key, Some(entity));
            let size = projection.size();
            (projection, size)
        });
        read_ahead(is_much, projections, |projection| self.store.save(projection))
    }

    /// Brings the derived tables up to date with all that was held and released so far.
    pub fn settle(&mut self) -> Result<()> {
        self.save_advanced()?;
        let mut parsed = entities::ParsedEvents::default();
        for (key, slot) in std::mem::take(&mut self.unsettled) {
            let entity = self.store.history_of_row(slot.row, &key, &mut parsed)?.fold();
            self.store.save(Projection::new(slot, key, entity))?;
        }
        self.last_reserved = None;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.store.check_in_transaction()?;
        self.settle()?;
        if self.digest_change != 0 {
            let xor = "UPDATE local_state SET files_digest = (files_digest | ?1) & ~(files_digest & ?1)";
            self.store.run(xor, [self.digest_change])?;
        }
        Ok(())
    }
}
