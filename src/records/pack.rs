//! The third rung: one record with its neighbourhood, bounded, and with every cut named.

use super::edges::{self, Edge, Reached};
use super::load;
use super::standing::Standings;
use crate::base::Base;
use crate::format::pack::Pack;
use crate::model::record::{RecordType, Status};
use crate::model::served::Stub;
use crate::model::{Code, Error, Result, offenders, time};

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

pub fn pack(base: &Base, root: &str, Bounds { hops, max_nodes, budget }: Bounds) -> Result<String> {
    let all = [Edge::Supersession, Edge::Anchor, Edge::Source, Edge::BodyLink];
    let mut kept = edges::walk(base.store(), root, &all, hops)?;
    kept.sort_by_cached_key(|Reached { summary, depth, .. }| {
        (*depth, type_rank(&summary.type_name), summary.title.clone(), summary.id.clone())
    });
    let mut excluded: Vec<String> =
        kept.drain(max_nodes.min(kept.len())..).map(|cut| cut.summary.id).collect();
    excluded.sort();

    let standings = Standings::new(base);
    let (superseded, whole): (Vec<_>, Vec<_>) =
        kept.into_iter().map(|kept| kept.summary).partition(|summary| summary.status == Status::Superseded);
    let stubs: Vec<Stub> =
        superseded.into_iter().map(|old| load::stub(old, &standings)).collect::<Result<_>>()?;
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
    let whole = load::read_whole(base, &standings, whole.iter().map(|summary| &summary.id))?;
    let at = time::format(base.now());
    Ok(Pack { root, bundle: base.dir(), tokens, budget, at, whole, stubs, excluded }.to_string())
}

fn type_rank(name: &str) -> usize {
    FIRST.iter().chain(RecordType::ALL).position(|known| known.as_str() == name).unwrap_or(usize::MAX)
}
