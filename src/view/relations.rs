//! Which records replace and link to which, in both directions.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::format::links::record_links;
use crate::model::Warning;
use crate::model::record::Record;
use crate::model::served::Assessment;

/// Edges between records that exist.
#[derive(Default)]
pub struct Edges {
    forward: HashMap<String, BTreeSet<String>>,
    backward: HashMap<String, BTreeSet<String>>,
}

impl Edges {
    pub fn from(&self, id: &str) -> impl Iterator<Item = &str> {
        self.forward.get(id).into_iter().flatten().map(String::as_str)
    }

    pub fn to(&self, id: &str) -> impl Iterator<Item = &str> {
        self.backward.get(id).into_iter().flatten().map(String::as_str)
    }
}

pub struct Relations {
    /// From the older record to its replacement, whichever of the two says so.
    pub replacements: Edges,
    pub links: Edges,
}

impl Relations {
    pub fn new(records: &BTreeMap<String, Record>) -> Self {
        let (mut replacements, mut links) = (Edges::default(), Edges::default());
        let add = |edges: &mut Edges, from: &str, to: &str| {
            if from != to && records.contains_key(from) && records.contains_key(to) {
                edges.forward.entry(from.to_owned()).or_default().insert(to.to_owned());
                edges.backward.entry(to.to_owned()).or_default().insert(from.to_owned());
            }
        };
        for (id, record) in records {
            record.supersedes().into_iter().for_each(|older| add(&mut replacements, older, id));
            record.superseded_by().into_iter().for_each(|newer| add(&mut replacements, id, newer));
            record.link_targets().into_iter().for_each(|target| add(&mut links, id, target));
            record_links(id, record.body()).iter().for_each(|target| add(&mut links, id, target));
        }
        Self { replacements, links }
    }
}
/// Where a superseded record's replacements lead.
#[derive(Default)]
pub struct Chain {
    pub heads: Vec<String>,
    /// One sentence for each way in which they do not lead to exactly one record.
    pub faults: Vec<String>,
}

impl From<Assessment> for Chain {
    fn from(assessment: Assessment) -> Self {
        let fault = |warning: &Warning| {
            matches!(
                warning,
                Warning::BrokenChain { .. } | Warning::ChainCycle { .. } | Warning::ForkedChain { .. }
            )
            .then(|| warning.sentence())
        };
        Self {
            faults: assessment.warnings.iter().filter_map(fault).collect(),
            heads: assessment.superseded_by,
        }
    }
}
