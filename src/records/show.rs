//! Everything about one record.

use serde_json::{Map, Value, json};

use super::lookup;
use super::standing::Standings;
use crate::base::Base;
use crate::model::record::{BODY, FileState, KEY_ORDER, Record, is_internal};
use crate::model::{Kind, Result, Step, time};
use crate::store::{RefKind, Store};

/// `most` bounds the history, keeping the newest, and the incoming links. Both have their totals.
pub fn show(base: &Base, id: &str, most: Option<usize>) -> Result<Value> {
    let store = base.store();
    let record = lookup::record(store, id)?;
    let assessment = Standings::new(base).assess(&record)?;
    let history = history(store, id)?;
    let skipped = most.map_or(0, |most| history.len().saturating_sub(most));
    let outgoing: Vec<String> = store.refs_from(id, RefKind::Link)?.into_iter().map(|r| r.target).collect();
    let incoming: Vec<String> = store.refs_to(id, RefKind::Link)?.into_iter().map(|r| r.from).collect();
    let shown = &incoming[..most.unwrap_or(usize::MAX).min(incoming.len())];
    Ok(json!({
        "conceptId": id,
        "type": record.type_name(),
        "title": record.title(),
        "description": record.description(),
        "status": record.status(),
        "standing": assessment.standing,
        "supersededBy": assessment.superseded_by,
        "supersedes": store.predecessors(id)?,
        "warnings": assessment.warnings,
        "anchors": base.workspace().anchor_drifts(&record),
        "frontmatter": frontmatter(&record),
        "body": record.body(),
        "links": {"outgoing": outgoing, "incoming": shown, "incomingTotal": incoming.len()},
        "workingCopy": record.file_state == FileState::Working,
        "history": history[skipped..],
        "historyTotal": history.len(),
    }))
}

fn frontmatter(record: &Record) -> Map<String, Value> {
    let mut entries: Vec<_> = record.fields.iter().filter(|(key, _)| !is_internal(key)).collect();
    entries.sort_by_key(|(key, _)| KEY_ORDER.iter().position(|known| known == key).unwrap_or(usize::MAX));
    entries.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Oldest first: what another tool logged, then our events, each after those that it had seen.
fn history(store: &Store, id: &str) -> Result<Vec<Value>> {
    let mut foreign = store.foreign_entries(id)?;
    foreign.sort_by_key(|entry| time::parse(&entry.at));
    let ours = store.history(Kind::Record, id)?;
    Ok(foreign.iter().map(|entry| json!(entry)).chain(ours.steps().iter().map(describe)).collect())
}

fn describe(step: &Step) -> Value {
    let mut entry =
        json!({"at": step.at, "by": step.by, "operation": step.operation, "event": step.event_id});
    if !step.change.create {
        let keys =
            [&step.change.set, &step.change.stamp, &step.change.add].into_iter().flat_map(|f| f.keys());
        let named = keys.map(|key| if key == BODY { "body" } else { key }).filter(|key| !is_internal(key));
        entry["changed"] = named.collect();
    }
    if let Some(note) = &step.note {
        entry["note"] = note.as_str().into();
    }
    entry
}
