//! What a rule that writes is given.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use jiff::Timestamp;
use serde_json::Value;

use super::append::Pending;
use super::names::{LogLayout, file_name};
use super::snapshot::Snapshot;
use crate::format::log::{self, EventLine};
use crate::format::{json, record_file};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::record::{BASELINES, FileState, Record, STAMPED_KEYS};
use crate::model::secrets;
use crate::model::{Change, Code, Draft, Error, Event, Fields, Key, Kind, Operation, Result, ids, time};
use crate::model::{HUMAN, is_human};
use crate::store::{FileRow, KnownFile};

/// A file is never this many times as long as its fields are in JSON. At worst two bytes of that
/// become a line that is indented by two for each of the levels that an event may have.
const MOST_GROWTH_IN_FILE: usize = 256;

/// A write under way. What it emits is visible at once, and is dropped if the write fails. It reads as a
/// [`Snapshot`] does.
pub struct Tx<'a> {
    snapshot: &'a Snapshot,
    now: Timestamp,
    at: String,
    layout: LogLayout,
    lines: RefCell<Vec<Pending>>,
    touched: RefCell<BTreeSet<Key>>,
}

impl Deref for Tx<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.snapshot
    }
}

impl<'a> Tx<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        let (now, layout) = (snapshot.now(), LogLayout::of(snapshot.dir()));
        let (lines, touched) = Default::default();
        Self { snapshot, now, at: time::format(now), layout, lines, touched }
    }

    /// The time of this write's events.
    pub fn at(&self) -> &str {
        &self.at
    }

    /// Names this process or server, for as long as it lives.
    pub fn session_id(&self) -> &str {
        &self.request.settings.session_id
    }

    /// Whether the host is a server, which makes many calls.
    pub fn is_long_lived(&self) -> bool {
        self.request.settings.is_long_lived
    }

    /// Writes an event. A working copy of a record that it changes becomes an event first.
    pub fn emit(&self, draft: Draft) -> Result<()> {
        let records = draft.data.changes.iter().filter(|change| change.kind == Kind::Record);
        let ids: Vec<String> = records.map(|change| change.id.clone()).collect();
        ids.iter().try_for_each(|id| self.adopt(id).map(drop))?;
        self.emit_as(draft, None)?;
        ids.iter().try_for_each(|id| self.check_size(id))
    }

    /// Events that each fit on a line can add up to a file that nobody could read back.
    fn check_size(&self, id: &str) -> Result<()> {
        if self.store().stored_bytes(&Key::record(id))? <= MAX_INPUT_BYTES / MOST_GROWTH_IN_FILE {
            return Ok(());
        }
        let text = self.store().entity(Kind::Record, id)?.map(|entity| record_file::render(&entity.fields));
        if text.is_some_and(|text| text.len() > MAX_INPUT_BYTES) {
            return Err(json::too_large(&format!("with this write, {}", file_name(id))));
        }
        Ok(())
    }

    /// Turns a record's working copy, if it has one, into an event.
    pub(super) fn adopt(&self, id: &str) -> Result<()> {
        let known = self.store().known_file(id)?;
        let state = known.map(|file| file.state);
        let logged = || self.store().entity(Kind::Record, id);
        if matches!(state, Some(FileState::Unreadable | FileState::Conflicted)) && logged()?.is_none() {
            return Err(Error::new(
                Code::IdTaken,
                format!("the file {} exists and cannot be read", file_name(id)),
                "Mend or remove that file first; `fieldbook validate` says what is wrong with it.",
            ));
        }
        if state != Some(FileState::Working) {
            return Ok(());
        }
        let Some(working) = self.store().record(id)? else { return Ok(()) };
        match logged()? {
            Some(logged) => {
                let change = difference(Change::update(Kind::Record, id), &logged.fields, &working.fields);
                self.emit_as(Draft::new(Operation::Edit, change).note("edited in its file"), None)?;
            }
            None => {
                let change =
                    difference(Change::create(Kind::Record, id), &Fields::default(), &working.fields);
                // The log may hold changes to the record without its creation, as after a cherry-pick.
                // The file has them already, so the adoption must come after them.
                let derived = self.store().heads(&Key::record(id))?.is_empty();
                self.emit_as(Draft { derived, ..Draft::new(Operation::Adopt, change) }, Some(&working))?;
            }
        }
        // From here the log's version is the one to serve, so that later events show.
        let mut batch = self.store().batch();
        let clean = known.map(|known| FileRow {
            known: KnownFile { state: FileState::Clean, recheck: true, ..known },
            fault: None,
            working: None,
        });
        batch.set_file(id, known, clean)?;
        batch.finish()
    }

    /// Whoever is not a person writes for the one who would commit the write.
    fn person_behind_actor(&self) -> Option<String> {
        let user = (!is_human(&self.request.actor)).then(|| self.base.git_user())??;
        Some(format!("{HUMAN}{user}"))
    }

    /// A derived event takes its time and actor from the record that it adopts, if any.
    fn emit_as(&self, draft: Draft, adopted: Option<&Record>) -> Result<()> {
        let Draft { operation, subject, target, mut data, derived } = draft;
        data.declare_newer_fields();
        let mut keys = BTreeSet::new();
        if let Some(change) = data.changes.iter().find(|c| !c.kind.allows_id(&c.id) || !keys.insert(c.key()))
        {
            let message = format!("{:?} cannot be the id of a {}, or is given twice", change.id, change.kind);
            return Err(Error::invalid(message, "Choose another id."));
        }
        let mut event = Event {
            at: self.at.clone(),
            by: self.actor(),
            on_behalf_of: if derived { None } else { self.person_behind_actor() },
            id: ids::event_id(self.now, self.lines.borrow().len()),
            store: Some(self.store().generation().to_owned()),
            parents: Vec::new(),
            concept_id: subject.to_string(),
            operation,
            target,
            data,
        };
        if derived {
            let content = serde_json::to_string(&event.data).map_err(Error::internal)?;
            let at = adopted.and_then(Record::generated_at).and_then(time::parse);
            event.at = time::format(at.unwrap_or(Timestamp::UNIX_EPOCH));
            event.by = adopted.and_then(Record::generated_by).unwrap_or("fieldbook").to_owned();
            (event.id, event.store) = (ids::derived_event_id(&content), None);
        } else {
            let heads = keys.iter().map(|key| self.store().heads(key)).collect::<Result<Vec<_>>>()?;
            event.parents = heads.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect();
        }
        let line = log::write(event).map_err(Error::internal)?;
        if line.text.len() > MAX_INPUT_BYTES {
            return Err(json::too_large(&format!("the event for {subject}")));
        }
        if let Some(secret) = secrets::find(&line.text).filter(|_| !self.request.allows_secrets) {
            return Err(Error::new(
                Code::SecretDetected,
                format!("{subject} holds what looks like {secret}, and the log is committed and permanent"),
                "Take it out, or cite lines without it. If it is harmless, repeat the call with \
                 `allowSecrets: true` (`--allow-secrets`).",
            ));
        }
        self.hold(line)
    }

    /// Puts a line in the store, and in the queue for the log.
    pub(super) fn hold(&self, line: EventLine) -> Result<()> {
        if self.store().is_visible(&line.id)? {
            return Ok(());
        }
        let pending = Pending { file: self.layout.file_for(&line.id), text: line.text.clone() };
        let changes = line.event.iter().flat_map(|event| &event.data.changes);
        self.touched.borrow_mut().extend(changes.map(Change::key));
        let mut batch = self.store().batch();
        let source = batch.source(&pending.file)?;
        batch.hold(source, line)?;
        self.lines.borrow_mut().push(pending);
        batch.finish()
    }

    /// The lines that it has emitted, which it gives up.
    pub(super) fn take_lines(&self) -> Vec<Pending> {
        self.lines.take()
    }

    pub(super) fn touched(&self) -> Vec<Key> {
        self.touched.borrow().iter().cloned().collect()
    }

    pub(super) fn touched_records(&self) -> Vec<String> {
        self.touched
            .borrow()
            .iter()
            .filter(|key| key.kind == Kind::Record)
            .map(|key| key.id.clone())
            .collect()
    }
}

/// Adds to `change` what turns the record `from` into `to`.
fn difference(mut change: Change, from: &Fields, to: &Fields) -> Change {
    let gone = from.keys().filter(|key| !to.contains_key(*key)).map(|key| (key, &Value::Null));
    for (key, value) in to.iter().filter(|(key, value)| from.get(*key) != Some(value)).chain(gone) {
        let part = if STAMPED_KEYS.contains(&key.as_str()) { &mut change.stamp } else { &mut change.set };
        if key != BASELINES {
            part.insert(key.clone(), value.clone());
        }
    }
    change
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::limits::MAX_DEPTH;

    #[test]
    fn the_deepest_list_of_the_shortest_items_stays_within_the_bound_on_growth() {
        let nested = (0..MAX_DEPTH + 8).fold(json!(vec![0; 10_000]), |inner, _| json!([inner]));
        let fields = Fields::from_iter([("a".to_owned(), nested)]);
        let growth = record_file::render(&fields).len() / fields.to_json().len();
        assert!((MAX_DEPTH..MOST_GROWTH_IN_FILE).contains(&growth), "{growth}");
    }
}
