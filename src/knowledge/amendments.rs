//! What later events changed in a record, and which changed code they accepted. It is a review's `edited` and
//! `reaccepted`, over an item's whole life.

use std::collections::BTreeSet;

use super::Knowledge;
use super::review::FieldChange;
use crate::code::{Cited, baselines_of, unified_diff};
use crate::model::anchor::{ANCHOR_DETAILS, ANCHORS};
use crate::model::entities::SurveyEntity;
use crate::model::record::{BODY, Record, STAMPED_KEYS, STATUS, SUPERSEDES, WOULD_SUPERSEDE};
use crate::model::{Entity, Item, Key, Kind, Operation, Result, Step, time};

/// The fields that tell of a record's standing, and not of what it says.
const STANDING_KEYS: [&str; 4] = [STATUS, SUPERSEDES, WOULD_SUPERSEDE, "verified"];

/// One event that edited an item or accepted changed code for it.
pub struct Amendment {
    pub step: Step,
    pub fields: Vec<FieldChange>,
    /// What was cited before it, and what is cited since.
    pub accepted: Vec<(Cited, Cited)>,
}

impl Knowledge<'_> {
    /// Oldest first. A survey item has those of its evidence.
    pub fn amendments(&self, item: &Item) -> Result<Vec<Amendment>> {
        let Item::Survey(entity, _) = item else { return self.amendments_at(&item.key()) };
        let mut all = Vec::new();
        for evidence in entity.judged_evidence() {
            all.extend(self.amendments_at(&evidence.key())?);
        }
        all.sort_by_cached_key(|one| time::parse(&one.step.at));
        Ok(all)
    }

    fn amendments_at(&self, key: &Key) -> Result<Vec<Amendment>> {
        let history = self.base.store().history(key.kind, &key.id)?;
        let (mut entity, mut all) = (Entity { id: key.id.clone(), ..Entity::default() }, Vec::new());
        for (index, step) in history.steps().iter().enumerate() {
            let before = entity.clone();
            entity.advance(&step.event_id, step.change.clone());
            if index == 0 {
                continue;
            }
            let (fields, mut accepted) = match key.kind {
                Kind::Record => {
                    let [old, new] = [&before, &entity].map(|one| Record::new(&key.id, one.fields.clone()));
                    let is_reanchor = step.operation == Operation::Reanchor;
                    (edited_fields(&old, &new, is_reanchor), paired_baselines(&old, &new, is_reanchor))
                }
                _ => (Vec::new(), Vec::from_iter(cited(&before).zip(cited(&entity)))),
            };
            accepted.retain(|(old, new)| !old.same_code(new));
            if !fields.is_empty() || !accepted.is_empty() {
                all.push(Amendment { step: step.clone(), fields, accepted });
            }
        }
        Ok(all)
    }
}

/// `None` if the text of either was too long to keep, or may be secret.
pub fn diff_between(old: &Cited, new: &Cited) -> Option<String> {
    let start = |cited: &Cited| cited.line_range.map_or(1, |lines| lines.start);
    Some(unified_diff(old.text.as_deref()?, start(old), new.text.as_deref()?, start(new)))
}

/// The body comes last. Anchors that a reanchor moved only followed their code.
fn edited_fields(before: &Record, after: &Record, is_reanchor: bool) -> Vec<FieldChange> {
    let is_told = |name: &str| match name {
        ANCHORS | ANCHOR_DETAILS => !is_reanchor,
        _ => !STANDING_KEYS.contains(&name) && !STAMPED_KEYS.contains(&name),
    };
    let names: BTreeSet<&String> = before.fields.keys().chain(after.fields.keys()).collect();
    let mut names = Vec::from_iter(names.into_iter().filter(|name| is_told(name)));
    names.sort_by_key(|name| *name == BODY);
    names.into_iter().filter_map(|name| FieldChange::between(name, &before.fields, &after.fields)).collect()
}

/// A reanchor may give an anchor a new label, and keeps its place in the list.
fn paired_baselines(before: &Record, after: &Record, is_reanchor: bool) -> Vec<(Cited, Cited)> {
    let old = baselines_of(before);
    let pairs = baselines_of(after).into_iter().enumerate().filter_map(|(position, (anchor, new))| {
        let namesake = old.iter().find(|(other, _)| other.label() == anchor.label());
        namesake.or(old.get(position).filter(|_| is_reanchor))?.1.clone().zip(new)
    });
    pairs.collect()
}

fn cited(evidence: &Entity) -> Option<Cited> {
    match SurveyEntity::read(Kind::Evidence, evidence)? {
        SurveyEntity::Evidence(evidence) => evidence.cited,
        _ => None,
    }
}
