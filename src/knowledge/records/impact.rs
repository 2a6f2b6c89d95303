//! All that depends on a record, directly or through others.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::Serialize;

use crate::knowledge::Knowledge;
use crate::model::link::{Rel, TypedLink};
use crate::model::record::{Anchor, Record, Standing};
use crate::model::{Error, Result, Warning};
use crate::records::lookup;

/// A walk from a record to its dependants.
pub struct Walk<'a> {
    knowledge: &'a Knowledge<'a>,
    /// The root, and then its dependants by depth and id.
    reached: Vec<Dependant>,
    /// The dependants whose own dependants lie beyond the depth that was asked for.
    pub unexpanded: Vec<String>,
}

struct Dependant {
    record: Record,
    depth: usize,
    /// The place in [`Walk::reached`] of the record through which it was first met.
    parent: usize,
    via: Vec<TypedLink>,
}

/// A record that depends on the one that was asked about.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImpactedRecord {
    pub concept_id: String,
    pub title: Option<String>,
    pub standing: Standing,
    pub warnings: Vec<Warning>,
    /// 1 for a direct dependant.
    depth: usize,
    /// Every link by which the walk came to it, nearest first.
    pub via: Vec<TypedLink>,
    /// A shortest chain of records from the root to it, with both ends.
    pub path: Vec<String>,
    /// The code that it is about, in the files where that is now.
    pub anchors: Vec<Anchor>,
}

impl<'a> Walk<'a> {
    /// Follows `rels`, or all if none is given. It starts even from a dead record, and passes through none.
    pub fn new(
        knowledge: &'a Knowledge<'a>,
        root: &str,
        rels: &[Rel],
        most_depth: Option<usize>,
    ) -> Result<Self> {
        if rels.contains(&Rel::RelatedTo) {
            let hint = "Leave it out of `rels`; `fieldbook show` lists all the links of a record.";
            return Err(Error::invalid("related_to is no dependence, so it has no impact", hint));
        }
        let store = knowledge.base.store();
        let mut reached =
            vec![Dependant { record: lookup::record(store, root)?, depth: 0, parent: 0, via: Vec::new() }];
        let (mut places, mut unexpanded) = (HashMap::from([(root.to_owned(), 0)]), BTreeSet::new());
        let mut level = 0..1;
        while !level.is_empty() {
            let (depth, mut found) =
                (reached[level.start].depth + 1, BTreeMap::<String, (usize, Vec<_>)>::new());
            for place in level {
                if place > 0 && !reached[place].record.standing().is_live() {
                    continue;
                }
                let id = reached[place].record.id.clone();
                for link in knowledge.typed_links(&id)? {
                    let is_followed = rels.is_empty() || rels.contains(&link.rel);
                    let dependence = link.dependence().filter(|(_, needed)| is_followed && *needed == id);
                    let Some(dependant) = dependence.map(|(dependant, _)| dependant.to_owned()) else {
                        continue;
                    };
                    match places.get(&dependant) {
                        Some(&known) => reached[known].via.push(link),
                        None if !store.has_record(&dependant)? => {}
                        None if most_depth.is_some_and(|most| depth > most) => {
                            _ = unexpanded.insert(id.clone())
                        }
                        None => found.entry(dependant).or_insert((place, Vec::new())).1.push(link),
                    }
                }
            }
            level = reached.len()..reached.len() + found.len();
            for (id, (parent, via)) in found {
                reached.push(Dependant { record: lookup::record(store, &id)?, depth, parent, via });
                places.insert(id, reached.len() - 1);
            }
        }
        knowledge.prepare_records(reached.iter().map(|one| &one.record));
        Ok(Self { knowledge, reached, unexpanded: unexpanded.into_iter().collect() })
    }

    /// How many records depend on the root.
    pub fn total(&self) -> usize {
        self.reached.len() - 1
    }

    /// The superseded and rejected dependants, past which the walk did not go.
    pub fn stopped(&self) -> Vec<String> {
        let dead = self.reached[1..].iter().filter(|one| !one.record.standing().is_live());
        dead.map(|one| one.record.id.clone()).collect()
    }

    /// The files that the live dependants are about, sorted.
    pub fn files(&self) -> Vec<String> {
        let live = self.reached[1..].iter().filter(|one| one.record.standing().is_live());
        let anchors = live.flat_map(|one| self.anchors(&one.record)).filter(|one| one.elsewhere.is_none());
        anchors.map(|anchor| anchor.file).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The dependants after the first `skipped`. Each is assessed only when it is taken.
    pub fn impacted(&self, skipped: usize) -> impl Iterator<Item = Result<ImpactedRecord>> {
        self.reached[1..].iter().skip(skipped).map(|dependant| {
            let Dependant { record, depth, via, .. } = dependant;
            let back = std::iter::successors(Some(dependant), |one| {
                (one.depth > 0).then(|| &self.reached[one.parent])
            });
            let mut path: Vec<String> = back.map(|one| one.record.id.clone()).collect();
            path.reverse();
            let assessment = self.knowledge.assess(record)?;
            Ok(ImpactedRecord {
                concept_id: record.id.clone(),
                title: record.title().map(str::to_owned),
                standing: assessment.standing,
                warnings: assessment.warnings,
                depth: *depth,
                via: via.clone(),
                path,
                anchors: self.anchors(record),
            })
        })
    }

    fn anchors(&self, record: &Record) -> Vec<Anchor> {
        let judged = self.knowledge.base.workspace().anchor_drifts(record).into_iter();
        let moved = |mut anchor: Anchor, file: Option<String>| {
            anchor.file = file.unwrap_or(anchor.file);
            anchor
        };
        judged.map(|one| moved(one.anchor, one.drift.location.map(|place| place.file_path))).collect()
    }
}
