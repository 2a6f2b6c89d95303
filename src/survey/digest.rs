//! Knowledge served within a budget. What is served and what is omitted add up to all that there is.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::listing::name_of;
use super::reader::{Reader, merge};
use crate::model::record::{Record, Standing};
use crate::model::{Key, Kind, Result};

/// The longest text that is served whole, in characters. `get_survey` and `kb_show` have the rest.
const TEXT_CHARS: usize = 1000;

/// The knowledge that bears on a question, and the part of it that is served.
pub struct Digest {
    totals: BTreeMap<Kind, usize>,
    served: Vec<(Kind, Value)>,
}

impl Digest {
    pub fn of<'a>(all: impl IntoIterator<Item = &'a Key>) -> Self {
        let mut totals = BTreeMap::new();
        all.into_iter().for_each(|key| *totals.entry(key.kind).or_default() += 1);
        Self { totals, served: Vec::new() }
    }

    pub fn serve(&mut self, kind: Kind, item: Value) {
        self.served.push((kind, item));
    }

    pub fn served(&self) -> usize {
        self.served.len()
    }

    /// A list for each of `kinds`, then `total`, `served`, `omitted` and `omitted_by_kind`.
    pub fn to_json(&self, kinds: &[Kind]) -> Value {
        let (mut answer, mut omitted) = (json!({}), json!({}));
        for kind in kinds {
            let items: Vec<&Value> =
                self.served.iter().filter(|(of, _)| of == kind).map(|(_, item)| item).collect();
            let name = if *kind == Kind::Record { "records" } else { name_of(*kind) };
            omitted[name] = json!(self.totals.get(kind).map_or(0, |total| total - items.len()));
            answer[name] = json!(items);
        }
        let total: usize = self.totals.values().sum();
        let counts = json!({"total": total, "served": self.served(), "omitted": total - self.served(), "omitted_by_kind": omitted});
        merge(&mut answer, counts);
        answer
    }
}

/// A record, claim, finding or term in few words, with its standing. `cut` marks one with a shortened text.
pub fn summary(reader: &Reader, key: &Key) -> Result<Value> {
    let store = reader.base.store();
    let mut item = match key.kind {
        Kind::Record => store.record(&key.id)?.map(|record| record_summary(reader, &record)),
        kind => store.entity(kind, &key.id)?.map(|entity| reader.summary(kind, &entity)),
    }
    .transpose()?
    .unwrap_or_else(|| json!({"id": key.id}));
    let mut is_cut = false;
    for value in item.as_object_mut().into_iter().flat_map(|item| item.values_mut()) {
        if let Value::String(text) = value
            && let Some((end, _)) = text.char_indices().nth(TEXT_CHARS)
        {
            text.replace_range(end.., "…");
            is_cut = true;
        }
    }
    if is_cut {
        item["cut"] = json!(true);
    }
    Ok(item)
}

fn record_summary(reader: &Reader, record: &Record) -> Result<Value> {
    let mut item =
        json!({"conceptId": record.id, "title": record.title(), "description": record.description()});
    merge(&mut item, json!(reader.standings.assess(record)?));
    // A superseded record only points to its replacement.
    if record.standing() != Standing::Superseded {
        item["body"] = json!(record.body());
    }
    Ok(item)
}
