//! The two writes that apply to any entity: ending a contest, and bringing an event back.

use super::snapshot::Snapshot;
use super::tx::Tx;
use crate::model::{Code, Draft, Error, Key, Operation, Result, offenders, suggest};
use crate::store::HiddenEvent;

/// Writes an event that has every side as a parent, and the values of the one chosen with what
/// belongs to them. `name` is an id, or `<kind>:<id>`.
pub fn resolve_contest(tx: &Tx, name: &str, side: &str) -> Result<Key> {
    let contested = tx.store().contested()?;
    let mut sides = Vec::new();
    for key in contested.iter().filter(|key| key.id == name || key.to_string() == name) {
        let Some(entity) = tx.store().entity(key.kind, &key.id)? else { continue };
        if let Some(change) = tx.store().history(key.kind, &key.id)?.resolution(&entity, side) {
            return tx.emit(Draft::new(Operation::Resolve, change).target(side)).map(|()| key.clone());
        }
        sides.extend(entity.sides.into_iter().map(|side| side.event));
    }
    if sides.is_empty() {
        let names: Vec<String> = contested.iter().map(Key::to_string).collect();
        let hint = suggest(name, names.iter().map(String::as_str), "`fieldbook doctor` lists every contest.");
        return Err(Error::new(Code::NotFound, format!("nothing named {name:?} is contested"), hint));
    }
    let message = format!("{side:?} is no side of the contest over {name}");
    Err(Error::new(Code::NotFound, message, format!("Choose one of {}.", offenders(&sides))))
}

/// Puts hidden events back in the log, byte for byte: those named, or with no name all. Gives their ids.
pub fn recover(tx: &Tx, ids: &[String]) -> Result<Vec<String>> {
    let events = hidden_among(tx, ids)?;
    events.iter().try_for_each(|event| tx.hold(tx.store().event_line(event.seq)?))?;
    Ok(events.into_iter().map(|event| event.id).collect())
}

/// The hidden events that `ids` name, or with no name all.
pub fn hidden_among(base: &Snapshot, ids: &[String]) -> Result<Vec<HiddenEvent>> {
    let mut events = base.store().hidden_events()?;
    events.retain(|event| ids.is_empty() || ids.contains(&event.id));
    let unknown: Vec<&String> =
        ids.iter().filter(|id| !events.iter().any(|event| event.id == **id)).collect();
    if unknown.is_empty() {
        return Ok(events);
    }
    let message = format!("no event that has left the log has the id {}", offenders(&unknown));
    Err(Error::new(Code::NotFound, message, "`fieldbook recover` lists those that can be brought back."))
}
