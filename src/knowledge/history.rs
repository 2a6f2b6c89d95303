//! What each event did to an item.

use super::{Knowledge, State};
use crate::model::entities::SurveyEntity;
use crate::model::record::{Record, Standing};
use crate::model::{Entity, Item, Key, Operation, Result};

/// One event in an item's life.
pub struct ItemEvent {
    pub at: String,
    pub by: String,
    /// The person whose agent `by` was.
    pub on_behalf_of: Option<String>,
    pub operation: Operation,
    pub note: Option<String>,
    /// The state that it put the item in, if that was in another.
    pub new_state: Option<State>,
    /// What took the item's place by this event, which may be a write of that other item.
    pub superseded_by: Option<Key>,
    /// What had taken its place until this event, which may be a rejection of that other item.
    pub restored_from: Option<Key>,
}

impl Knowledge<'_> {
    /// Oldest first.
    pub fn events(&self, key: &Key) -> Result<Vec<ItemEvent>> {
        let history = self.base.store().history(key.kind, &key.id)?;
        let mut entity = Entity { id: key.id.clone(), ..Entity::default() };
        let (mut events, mut earlier) = (Vec::new(), None);
        for step in history.steps() {
            entity.advance(&step.event_id, step.change.clone());
            let item = Item::of_entity(key.kind, entity.clone())
                .unwrap_or_else(|| Item::Record(Record::new(&key.id, entity.fields.clone())));
            let (state, successor) = (self.state(&item)?, successor(&item));
            let before = earlier.replace((state, successor.clone()));
            events.push(ItemEvent {
                at: step.at.clone(),
                by: step.by.clone(),
                on_behalf_of: step.on_behalf_of.clone(),
                operation: step.operation.clone(),
                note: step.note.clone(),
                new_state: before.as_ref().and_then(|(was, _)| (*was != state).then_some(state)),
                restored_from: before.as_ref().and_then(|(_, was)| was.clone()).filter(|_| item.is_live()),
                superseded_by: successor
                    .filter(|now| before.is_some_and(|(_, was)| was.as_ref() != Some(now))),
            });
        }
        Ok(events)
    }

    /// The records whose place `record` took by its event at the time `at`, and those that it gave theirs back.
    pub fn superseded_and_restored(&self, record: &Record, at: &str) -> Result<(Vec<Key>, Vec<Key>)> {
        let (newer, mut superseded, mut restored) = (Some(Key::record(&record.id)), Vec::new(), Vec::new());
        let mut others = self.base.store().predecessors(&record.id)?;
        // A rejected replacement keeps there what it had replaced.
        others.extend(record.would_supersede().into_iter().map(str::to_owned));
        for older in others.into_iter().map(Key::record) {
            for event in self.events(&older)?.into_iter().filter(|event| event.at == at) {
                superseded.extend((event.superseded_by == newer).then(|| older.clone()));
                restored.extend((event.restored_from == newer).then(|| older.clone()));
            }
        }
        Ok((superseded, restored))
    }
}

fn successor(item: &Item) -> Option<Key> {
    match item {
        Item::Record(record) if record.standing() == Standing::Superseded => {
            record.superseded_by().map(Key::record)
        }
        Item::Survey(SurveyEntity::Claim(claim), _) => claim.superseded_by.last().map(|id| id.key()),
        _ => None,
    }
}
