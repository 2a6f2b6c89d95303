//! Changed code that a diff accepts, so that the knowledge which cites it no longer warns.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::diff::Diff;
use super::report::{Acceptance, AcceptedCode, ReacceptedItem};
use super::revisions::Revision;
use crate::base::Snapshot;
use crate::code::{Cited, baselines_of};
use crate::knowledge::amendments::diff_between;
use crate::model::anchor::Anchor;
use crate::model::entities::Evidence;
use crate::model::record::{BASELINES, Record, Stamp};
use crate::model::{Change, Id, Key, Kind, Operation, Result};

impl Diff<'_> {
    /// Compares what was cited before with what is cited now, however that came about. With
    /// `has_new_anchors`, an anchor under a new label is an edit, and no successor of an old one.
    pub(super) fn find_reaccepted(
        &self,
        revision: &Revision,
        has_new_anchors: bool,
        found: &mut BTreeMap<Key, ReacceptedItem>,
    ) -> Result<()> {
        let (key, store) = (&revision.key, self.base.store());
        let (pairs, resting) = match key.kind {
            Kind::Record => {
                let versions = revision.earlier.store().record(&key.id)?.zip(store.record(&key.id)?);
                let pairs =
                    versions.map(|(before, after)| self.paired_baselines(&before, &after, has_new_anchors));
                (pairs.unwrap_or_default(), vec![key.clone()])
            }
            Kind::Evidence => {
                let cited = |base: &Snapshot| -> Result<_> {
                    Ok(base.store().get::<Evidence>(&Id::new(&key.id))?.and_then(|evidence| evidence.cited))
                };
                let pair = cited(revision.earlier)?.zip(cited(self.base)?);
                (Vec::from_iter(pair.map(|(old, new)| (key.id.clone(), old, new))), store.citing(&key.id)?)
            }
            _ => return Ok(()),
        };
        for (id, old, new) in pairs.into_iter().filter(|(_, old, new)| !old.same_code(new)) {
            let code = AcceptedCode {
                id,
                cited: old.location(),
                location: new.location(),
                diff: self.diff_of(&old, &new),
            };
            for key in &resting {
                let item = match found.entry(key.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let item = self.describe_revised(key, revision.earlier)?;
                        new.insert(ReacceptedItem { item, code: Vec::new(), notes: Vec::new() })
                    }
                };
                item.code.push(code.clone());
                for acceptance in acceptances(revision) {
                    item.notes.extend(Some(acceptance).filter(|one| !item.notes.contains(one)));
                }
            }
        }
        Ok(())
    }

    /// Each anchor's label, with its baseline before the diff and after it.
    fn paired_baselines(
        &self,
        before: &Record,
        after: &Record,
        has_new_anchors: bool,
    ) -> Vec<(String, Cited, Cited)> {
        let (old, new) = (baselines_of(before), baselines_of(after));
        let namesake = |anchor: &Anchor| old.iter().find(|(other, _)| other.label() == anchor.label());
        let pair = |(position, (anchor, cited)): (usize, &(Anchor, Option<Cited>))| {
            let new = cited.clone()?;
            let (old_anchor, old) = namesake(anchor).or(old.get(position).filter(|_| !has_new_anchors))?;
            // Without a baseline the anchor stood for the code before the diff. One that is taken from
            // still earlier code accepts nothing.
            let assumed = || {
                let is_accepted = self.changes(&old_anchor.file) && self.after.judge(&new).state.is_fresh();
                self.before.filter(|_| is_accepted)?.baseline(old_anchor).ok()
            };
            Some((anchor.label(), old.clone().or_else(assumed)?, new))
        };
        new.iter().enumerate().filter_map(pair).collect()
    }

    /// Text that is too long to keep, or may be secret, is compared as drift is.
    fn diff_of(&self, old: &Cited, new: &Cited) -> Option<String> {
        diff_between(old, new).or_else(|| self.after.judge(old).diff)
    }
}

/// The diff's events that gave an item a new baseline.
fn acceptances(revision: &Revision) -> Vec<Acceptance> {
    let accepting = revision.events.iter().filter(|(event, change)| {
        event.operation == Operation::Reanchor || change.stamp.contains_key(BASELINES)
    });
    let acceptance = accepting.map(|(event, change)| Acceptance {
        operation: event.operation.to_string(),
        by: event.by.clone(),
        note: event.data.note.clone().or_else(|| verification_note(change)),
    });
    acceptance.collect()
}

fn verification_note(change: &Change) -> Option<String> {
    let given = [&change.add, &change.set]
        .into_iter()
        .find_map(|fields| Record::new("", fields.clone()).verified().last().cloned())?;
    Some(Stamp::read(&given).note.to_owned())
}
