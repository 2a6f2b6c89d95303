//! From events to state. One fold serves records and the survey alike.
//!
//! State is a function of the set of events. Each field keeps every write that no later write had
//! seen; where those differ the entity is contested, and the last in order is served.

mod resolution;

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::anchor::{Anchor, AnchorEntries};
use super::record::{BASELINES, NO_DECISION};
use super::{Change, Fields, History, Kind, Operation};

/// Bounds the search for an earlier state of a branching history, in steps folded.
const EARLIER_STATE_EFFORT: usize = 50_000;

/// An entity as its events leave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub id: String,
    pub fields: Fields,
    /// The newest events, sorted: the parents of the next one.
    pub heads: Vec<String>,
    /// Empty unless the entity is contested. The side that is served comes first.
    pub sides: Vec<Side>,
}

/// One party to a contest, with the values that it gave to the disputed fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Side {
    pub event: String,
    pub at: String,
    pub by: String,
    pub operation: Operation,
    pub values: Fields,
}

impl Side {
    /// A disputed field's name for a reader, without the prefix that it has in the log.
    pub fn field_name(key: &str) -> &str {
        key.trim_start_matches('$').trim_start_matches("strauss_")
    }
}

impl Entity {
    /// Whether an event with these parents had seen all of this entity, so that [`Entity::advance`]
    /// gives what a whole fold would.
    pub fn is_followed_by(&self, parents: &[String]) -> bool {
        let parents: BTreeSet<&String> = parents.iter().collect();
        self.sides.is_empty() && self.heads.iter().all(|head| parents.contains(head))
    }

    pub fn advance(&mut self, event_id: &str, change: Change) {
        apply(&mut self.fields, change);
        self.heads = vec![event_id.to_owned()];
    }
}

fn apply(fields: &mut Fields, mut change: Change) {
    if change.create {
        *fields = std::mem::take(&mut change.set);
    }
    fields.extend(change.set.into_iter().chain(change.stamp));
    for (field, addition) in change.add {
        append(fields.entry(field).or_default(), [&addition]);
    }
    fields.retain(|_, value| !value.is_null());
}

/// Text joins a text as a paragraph. Items join a list, where an id is kept once.
fn append<'a>(value: &mut Value, additions: impl IntoIterator<Item = &'a Value>) {
    let mut listed: Option<HashSet<String>> = None;
    for addition in additions {
        match (addition, &mut *value) {
            (Value::String(paragraph), Value::String(text)) if !text.is_empty() => {
                text.push_str("\n\n");
                text.push_str(paragraph);
            }
            (Value::String(_), Value::Null | Value::String(_)) => *value = addition.clone(),
            (Value::Array(items), _) => {
                let mut list = match value.take() {
                    Value::Array(list) => list,
                    Value::Null => Vec::new(),
                    single => vec![single],
                };
                for item in items {
                    let is_new = item.as_str().is_none_or(|id| {
                        let ids = || list.iter().filter_map(Value::as_str).map(str::to_owned);
                        listed.get_or_insert_with(|| ids().collect()).insert(id.to_owned())
                    });
                    list.extend(is_new.then(|| item.clone()));
                }
                *value = Value::Array(list);
            }
            _ => {}
        }
    }
}

/// For each anchor in these fields, the last baseline that any of `candidates` has for it. Null if there is none.
fn baselines_of_anchors<'a>(fields: &Fields, candidates: impl IntoIterator<Item = &'a Value>) -> Value {
    let labels: HashSet<String> = AnchorEntries::read(fields).anchors().iter().map(Anchor::label).collect();
    let all = candidates.into_iter().filter_map(Value::as_object).flatten();
    let kept: serde_json::Map<_, _> = all
        .filter(|(label, _)| labels.contains(*label))
        .map(|(label, baseline)| (label.clone(), baseline.clone()))
        .collect();
    if kept.is_empty() { Value::Null } else { kept.into() }
}

struct Write<'a> {
    step: usize,
    value: &'a Value,
    contestable: bool,
}

#[derive(Default)]
struct Register<'a> {
    writes: Vec<Write<'a>>,
    additions: Vec<(usize, &'a Value)>,
    /// Values that a creation gave and a later event replaced.
    outgrown: Vec<&'a Value>,
}

impl<'a> Register<'a> {
    fn forget_seen_by(&mut self, history: &History, step: usize) {
        let is_creation = |step: usize| history.steps()[step].change.create;
        let horizon = history.horizon(step);
        let in_sight = self.writes.partition_point(|write| write.step < horizon);
        for write in self.writes.extract_if(..in_sight, |write| history.had_seen(step, write.step)) {
            if is_creation(write.step) && !is_creation(step) {
                self.outgrown.push(write.value);
            }
        }
        self.additions.retain(|(earlier, _)| !history.had_seen(step, *earlier));
    }

    fn write(&mut self, history: &History, write: Write<'a>) {
        self.forget_seen_by(history, write.step);
        self.writes.push(write);
    }

    /// Two branches that made an entity alike do not disagree just because one went on to change it.
    fn drop_outgrown_creations(&mut self, history: &History) {
        let is_news = |write: &Write| {
            !history.steps()[write.step].change.create || !self.outgrown.contains(&write.value)
        };
        if self.writes.iter().any(is_news) {
            self.writes.retain(is_news);
        }
    }
}

impl History {
    /// The entity, or `None` if no event here creates it.
    pub fn fold(&self) -> Option<Entity> {
        self.fold_only(&vec![true; self.steps().len()])
    }

    fn fold_only(&self, included: &[bool]) -> Option<Entity> {
        let steps = || self.steps().iter().enumerate().filter(|(index, _)| included[*index]);
        let subject = &steps().find(|(_, step)| step.change.create)?.1.change;
        let is_record = subject.kind == Kind::Record;
        let names = steps().flat_map(|(_, step)| {
            step.change.set.keys().chain(step.change.stamp.keys()).chain(step.change.add.keys())
        });
        let mut registers: BTreeMap<&String, Register> =
            names.map(|name| (name, Register::default())).collect();

        for (step, change) in steps().map(|(index, step)| (index, &step.change)) {
            if change.create {
                for (name, register) in &mut registers {
                    register.forget_seen_by(self, step);
                    // A record is one text, so a key that it lacks is part of what it says.
                    if is_record && !change.set.contains_key(*name) && !change.stamp.contains_key(*name) {
                        register.writes.push(Write { step, value: &Value::Null, contestable: true });
                    }
                }
            }
            for (fields, contestable) in [(&change.set, true), (&change.stamp, false)] {
                for (name, value) in fields.iter() {
                    registers.entry(name).or_default().write(self, Write { step, value, contestable });
                }
            }
            for (name, addition) in change.add.iter() {
                registers.entry(name).or_default().additions.push((step, addition));
            }
        }

        let may_contest = !(is_record && subject.id == NO_DECISION);
        let mut fields = Fields::default();
        let mut disputed: BTreeMap<usize, Fields> = BTreeMap::new();
        let mut rival_baselines = Vec::new();
        for (name, mut register) in registers {
            register.drop_outgrown_creations(self);
            let rivals: Vec<&Write> = register.writes.iter().filter(|w| w.contestable).collect();
            if may_contest && rivals.iter().any(|write| write.value != rivals[0].value) {
                for write in rivals {
                    disputed.entry(write.step).or_default().insert(name.clone(), write.value.clone());
                }
            }
            let mut value = register.writes.last().map_or(Value::Null, |write| write.value.clone());
            // Each branch has baselines for its own anchors, and the anchors may be the earlier one's.
            if is_record && name == BASELINES && register.writes.len() > 1 {
                rival_baselines = register.writes.iter().map(|write| write.value).collect();
                continue;
            }
            append(&mut value, register.additions.iter().map(|(_, addition)| *addition));
            if !value.is_null() {
                fields.insert(name.clone(), value);
            }
        }
        if !rival_baselines.is_empty() {
            fields.put(BASELINES, baselines_of_anchors(&fields, rival_baselines));
        }
        let heads: BTreeSet<&String> =
            self.heads(included).into_iter().map(|step| &self.steps()[step].event_id).collect();
        Some(Entity {
            id: subject.id.clone(),
            fields,
            heads: heads.into_iter().cloned().collect(),
            sides: disputed.into_iter().rev().map(|(step, values)| self.side(step, values)).collect(),
        })
    }

    fn side(&self, step: usize, values: Fields) -> Side {
        let step = &self.steps()[step];
        let (at, by, operation) = (step.at.clone(), step.by.clone(), step.operation.clone());
        Side { event: step.event_id.clone(), at, by, operation, values }
    }

    /// Whether the entity, on any branch or after any merge, has been in a state that `matches`, which is
    /// given its fields and the sides of its contest.
    pub fn ever_was(&self, matches: impl Fn(&Fields, &[Side]) -> bool) -> bool {
        if self.is_straight() {
            let mut fields = Fields::default();
            return self.steps().iter().any(|step| {
                apply(&mut fields, step.change.clone());
                matches(&fields, &[])
            });
        }
        let count = self.steps().len();
        let whole = vec![true; count];
        let branch = |tip: usize| (0..count).map(|s| s == tip || self.had_seen(tip, s)).collect();
        let budget = (EARLIER_STATE_EFFORT / count).max(8);
        let mut queue: VecDeque<Vec<bool>> = (0..count).rev().take(budget).map(branch).collect();
        queue.push_back(whole);
        let mut tried = HashSet::new();
        while let Some(included) = queue.pop_front().filter(|_| tried.len() < 2 * budget) {
            if !tried.insert(included.clone()) {
                continue;
            }
            if self.fold_only(&included).is_some_and(|entity| matches(&entity.fields, &entity.sides)) {
                return true;
            }
            for head in self.heads(&included).into_iter().take(budget) {
                let mut earlier = included.clone();
                earlier[head] = false;
                queue.extend((queue.len() < 4 * budget).then_some(earlier));
            }
        }
        false
    }
}

#[cfg(test)]
mod tests;
