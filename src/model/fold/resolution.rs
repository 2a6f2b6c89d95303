//! The change that ends a contest in favour of one side.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::{Entity, Side, append, baselines_of_anchors};
use crate::model::anchor::ANCHOR_DETAILS;
use crate::model::record::{ANCHORS, BASELINES};
use crate::model::{Change, Fields, History};

/// A contest as seen from the side that is chosen. Steps are given by their place in the history.
struct Choice<'a> {
    history: &'a History,
    chosen: usize,
    sides: Vec<(usize, &'a Side)>,
}

impl History {
    /// What ends the contest over `entity` in favour of `event_id`; `None` if that event is no side of it.
    pub fn resolution(&self, entity: &Entity, event_id: &str) -> Option<Change> {
        let places: HashMap<&str, usize> = self.steps().iter().map(|step| &*step.event_id).zip(0..).collect();
        let sides: Vec<_> =
            entity.sides.iter().filter_map(|side| Some((*places.get(&*side.event)?, side))).collect();
        let chosen = sides.iter().find(|(_, side)| side.event == event_id)?.0;
        let choice = Choice { history: self, chosen, sides };
        let set = choice.values();
        let stamp = choice.stamps(&entity.fields, &set);
        Some(Change { set, stamp, ..Change::update(self.steps()[chosen].change.kind, &entity.id) })
    }
}

impl Choice<'_> {
    fn is_on_branch(&self, step: usize) -> bool {
        step == self.chosen
            || self.history.had_seen(self.chosen, step)
            || self.history.had_seen(step, self.chosen)
    }

    /// For each disputed field, what the chosen branch made of it. A field that the branch never touched
    /// keeps what is served.
    fn values(&self) -> Fields {
        let own = self.sides.iter().filter(|(step, _)| *step == self.chosen);
        let kin = self.sides.iter().filter(|(step, _)| self.is_on_branch(*step));
        let mut values = Fields::default();
        for (_, side) in own.chain(kin).chain(&self.sides) {
            for (name, value) in side.values.iter() {
                values.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        // What was added after the rival writes belongs to no side, and must outlive the choice.
        for (name, value) in values.iter_mut() {
            let rivals = || self.sides.iter().filter(|(_, side)| side.values.contains_key(name));
            let later = self.history.steps().iter().enumerate().filter_map(|(index, step)| {
                let replaced = rivals().any(|(rival, _)| self.history.had_seen(*rival, index));
                step.change.add.get(name).filter(|_| !replaced)
            });
            append(value, later);
        }
        values
    }

    /// What a side stamped as it set a disputed field, such as the fix with a finding's state, belongs
    /// with that field. It becomes what the chosen branch has, where something else is `served`.
    fn stamps(&self, served: &Fields, values: &Fields) -> Fields {
        let steps = self.history.steps();
        let on_branch = || (0..steps.len()).filter(|step| self.is_on_branch(*step));
        let written = |step: usize, name: &str| {
            let change = &steps[step].change;
            change.stamp.get(name).or_else(|| change.set.get(name)).or(change.create.then_some(&Value::Null))
        };
        let names: BTreeSet<&String> =
            self.sides.iter().flat_map(|(step, _)| steps[*step].change.stamp.keys()).collect();
        let mut stamps = Fields::default();
        for name in names.into_iter().filter(|name| *name != BASELINES && !values.contains_key(*name)) {
            let value = on_branch().rev().find_map(|step| written(step, name));
            stamps.insert(name.clone(), value.cloned().unwrap_or_default());
        }
        if values.contains_key(ANCHORS) || values.contains_key(ANCHOR_DETAILS) {
            let chosen =
                |name: &str| (name.to_owned(), values.get(name).unwrap_or(served.value(name)).clone());
            let anchors = Fields::from_iter([ANCHORS, ANCHOR_DETAILS].map(chosen));
            // A baseline from before the fork counts least, since the other branch may have renewed it.
            let is_shared =
                |step: &usize| self.sides.iter().all(|(side, _)| self.history.had_seen(*side, *step));
            let (shared, own): (Vec<usize>, Vec<usize>) = on_branch().partition(is_shared);
            let of = |steps: Vec<usize>| steps.into_iter().filter_map(|step| written(step, BASELINES));
            let all = of(shared).chain([served.value(BASELINES)]).chain(of(own));
            stamps.insert(BASELINES.to_owned(), baselines_of_anchors(&anchors, all));
        }
        stamps.retain(|name, value| served.value(name) != value);
        stamps
    }
}
