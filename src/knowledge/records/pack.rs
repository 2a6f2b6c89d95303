//! One record with its neighbourhood, bounded, and with every cut named.

use std::path::PathBuf;

use super::load;
use crate::base::Snapshot;
use crate::knowledge::Knowledge;
use crate::model::record::{RecordType, Status};
use crate::model::served::{Stub, Whole};
use crate::model::{Code, Error, Result, offenders, time};
use crate::records::edges::{self, Edge, Reached};

pub const DEFAULT_HOPS: usize = 2;
pub const DEFAULT_MAX_NODES: usize = 20;

/// What binds the reader comes before what informs them.
const FIRST: [RecordType; 3] = [RecordType::Decision, RecordType::Constraint, RecordType::Requirement];

#[derive(Clone, Copy)]
pub struct Bounds {
    pub hops: usize,
    pub max_nodes: usize,
    pub budget: usize,
}

pub struct Pack {
    pub root: String,
    pub bundle: PathBuf,
    pub tokens: usize,
    pub budget: usize,
    pub at: String,
    pub whole: Vec<Whole>,
    pub stubs: Vec<Stub>,
    /// The neighbours beyond `max_nodes`.
    pub excluded: Vec<String>,
}

pub fn pack(base: &Snapshot, root: &str, Bounds { hops, max_nodes, budget }: Bounds) -> Result<Pack> {
    let all = [Edge::Supersession, Edge::Anchor, Edge::Source, Edge::BodyLink];
    let mut kept = edges::walk(base.store(), root, &all, hops)?;
    kept.sort_by_cached_key(|Reached { summary, depth, .. }| {
        (*depth, type_rank(&summary.type_name), summary.title.clone(), summary.id.clone())
    });
    let mut excluded: Vec<String> =
        kept.drain(max_nodes.min(kept.len())..).map(|cut| cut.summary.id).collect();
    excluded.sort();

    let knowledge = Knowledge::new(base);
    let (superseded, whole): (Vec<_>, Vec<_>) =
        kept.into_iter().map(|kept| kept.summary).partition(|summary| summary.status == Status::Superseded);
    let stubs: Vec<Stub> =
        superseded.into_iter().map(|old| load::stub(old, &knowledge)).collect::<Result<_>>()?;
    let tokens = whole.iter().map(|summary| summary.tokens).chain(stubs.iter().map(Stub::tokens)).sum();
    if tokens > budget {
        let cut = if excluded.is_empty() { "nothing".to_owned() } else { offenders(&excluded) };
        return Err(Error::new(
            Code::OverBudget,
            format!(
                "the pack of {root} holds {} records and about {tokens} tokens, and the budget is {budget}; \
                 already cut: {cut}",
                whole.len() + stubs.len()
            ),
            "Lower `hops` or `maxNodes` (--max-nodes), or raise `budgetTokens` (--budget).",
        ));
    }
    let whole = load::read_whole(base, &knowledge, whole.iter().map(|summary| &summary.id))?;
    let at = time::format(base.now());
    Ok(Pack {
        root: root.to_owned(),
        bundle: base.dir().to_owned(),
        tokens,
        budget,
        at,
        whole,
        stubs,
        excluded,
    })
}

fn type_rank(name: &str) -> usize {
    FIRST.iter().chain(RecordType::ALL).position(|known| known.as_str() == name).unwrap_or(usize::MAX)
}
