//! Everything about one record.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::Snapshot;
use crate::code::AnchorDrift;
use crate::format::log;
use crate::knowledge::Knowledge;
use crate::knowledge::history::ItemEvent;
use crate::model::link::TypedLink;
use crate::model::record::{BODY, FileState, KEY_ORDER, Record, Standing, Status, is_internal};
use crate::model::{Item, Key, Kind, Result, Step, Warning, time};
use crate::records::lookup;
use crate::store::RefKind;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShownRecord {
    pub concept_id: String,
    #[serde(rename = "type")]
    pub type_name: String,
    title: Option<String>,
    description: Option<String>,
    pub status: Status,
    pub standing: Standing,
    /// The records that now stand in its place.
    superseded_by: Vec<String>,
    pub supersedes: Vec<String>,
    pub warnings: Vec<Warning>,
    pub anchors: Vec<AnchorDrift>,
    pub frontmatter: Map<String, Value>,
    body: String,
    pub links: ShownLinks,
    /// Whether its file has an edit that is not in the log yet.
    pub working_copy: bool,
    pub history: Vec<RecordEvent>,
    history_total: usize,
    #[serde(skip)]
    pub record: Record,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShownLinks {
    pub outgoing: Vec<String>,
    pub incoming: Vec<String>,
    incoming_total: usize,
    /// Those of them, both ways, that have a `rel`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub typed: Vec<TypedLink>,
}

/// One step in a record's history.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum RecordEvent {
    Own {
        at: String,
        by: String,
        #[serde(rename = "onBehalfOf", skip_serializing_if = "Option::is_none")]
        on_behalf_of: Option<String>,
        operation: String,
        event: String,
        /// The keys that it changed, unless it made the record.
        #[serde(skip_serializing_if = "Option::is_none")]
        changed: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
        /// The record that took its place by this event, which may be a write of that record.
        #[serde(rename = "supersededBy", skip_serializing_if = "Option::is_none")]
        superseded_by: Option<String>,
        /// The record that had taken its place until this event, which may be a rejection of that record.
        #[serde(rename = "restoredFrom", skip_serializing_if = "Option::is_none")]
        restored_from: Option<String>,
    },
    /// A line that another tool logged.
    Foreign(log::LogEntry),
}

/// `most` bounds the history, keeping the newest, and the incoming links. Both have their totals.
pub fn show(base: &Snapshot, id: &str, most: Option<usize>) -> Result<ShownRecord> {
    let (store, most) = (base.store(), most.unwrap_or(usize::MAX));
    let record = lookup::record(store, id)?;
    let knowledge = Knowledge::new(base);
    let mut assessment = knowledge.assess(&record)?;
    knowledge.name_commits(&Item::Record(record.clone()), &mut assessment.warnings)?;
    let mut history = history(&knowledge, id)?;
    let history_total = history.len();
    let incoming = store.refs_to(id, RefKind::Link)?;
    let (outgoing_links, incoming_links): (Vec<_>, Vec<_>) =
        knowledge.typed_links(id)?.into_iter().partition(|link| link.source == id);
    Ok(ShownRecord {
        concept_id: id.to_owned(),
        type_name: record.type_name().to_owned(),
        title: record.title().map(str::to_owned),
        description: record.description().map(str::to_owned),
        status: record.status(),
        standing: assessment.standing,
        superseded_by: assessment.superseded_by,
        supersedes: store.predecessors(id)?,
        warnings: assessment.warnings,
        anchors: base.workspace().anchor_drifts(&record),
        frontmatter: frontmatter(&record),
        body: record.body().to_owned(),
        links: ShownLinks {
            typed: outgoing_links.into_iter().chain(incoming_links.into_iter().take(most)).collect(),
            outgoing: store.refs_from(id, RefKind::Link)?.into_iter().map(|link| link.target).collect(),
            incoming_total: incoming.len(),
            incoming: incoming.into_iter().take(most).map(|link| link.from).collect(),
        },
        working_copy: record.file_state == FileState::Working,
        history: history.split_off(history_total.saturating_sub(most)),
        history_total,
        record,
    })
}

fn frontmatter(record: &Record) -> Map<String, Value> {
    let mut entries: Vec<_> = record.fields.iter().filter(|(key, _)| !is_internal(key)).collect();
    entries.sort_by_key(|(key, _)| KEY_ORDER.iter().position(|known| known == key).unwrap_or(usize::MAX));
    entries.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Oldest first: what another tool logged, then our events, each after those that it had seen.
fn history(knowledge: &Knowledge, id: &str) -> Result<Vec<RecordEvent>> {
    let store = knowledge.base.store();
    let mut foreign = store.foreign_entries(id)?;
    foreign.sort_by_key(|entry| time::parse(&entry.at));
    let ours = store.history(Kind::Record, id)?;
    // Most records have only their write, which can neither supersede nor restore them.
    let events = if ours.steps().len() > 1 { knowledge.events(&Key::record(id))? } else { Vec::new() };
    let ours = ours.steps().iter().enumerate().map(|(index, step)| describe(step, events.get(index)));
    Ok(foreign.into_iter().map(RecordEvent::Foreign).chain(ours).collect())
}

fn describe(step: &Step, event: Option<&ItemEvent>) -> RecordEvent {
    let keys = [&step.change.set, &step.change.stamp, &step.change.add].into_iter().flat_map(|f| f.keys());
    let named = keys.map(|key| if key == BODY { "body" } else { key }).filter(|key| !is_internal(key));
    RecordEvent::Own {
        at: step.at.clone(),
        by: step.by.clone(),
        on_behalf_of: step.on_behalf_of.clone(),
        operation: step.operation.to_string(),
        event: step.event_id.to_string(),
        changed: (!step.change.create).then(|| named.map(str::to_owned).collect()),
        note: step.note.clone(),
        superseded_by: event.and_then(|event| Some(event.superseded_by.as_ref()?.id.clone())),
        restored_from: event.and_then(|event| Some(event.restored_from.as_ref()?.id.clone())),
    }
}
