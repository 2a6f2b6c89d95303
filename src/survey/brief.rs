//! A brief: what bears on a task, within a budget. The same base and code give the same bytes.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::digest::{self, Digest};
use super::locus::{self, Bearing, Locus};
use super::reader::{Reader, merge};
use super::{checks, standing};
use crate::base::Base;
use crate::model::record::estimate_tokens;
use crate::model::{Key, Kind, Result, ids};
use crate::search;
use crate::search::Query;

const DEFAULT_BUDGET: usize = 4000;

/// Room for the counts and the hash.
const CLOSING_TOKENS: usize = 80;

/// After this many items in a row that do not fit, no more are tried.
const PATIENCE: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetBrief {
    pub task: String,
    #[serde(default)]
    pub paths: Vec<String>,
    /// Default 4000
    pub budget_tokens: Option<usize>,
    /// An earlier brief's hash: does it still hold?
    pub validate: Option<String>,
}

pub fn compose(base: &Base, input: &GetBrief) -> Result<Value> {
    checks::said(&[("task", &input.task)])?;
    let (reader, budget) = (Reader::new(base), input.budget_tokens.unwrap_or(DEFAULT_BUDGET));
    let (mut places, mut bearings) = (Vec::new(), Vec::new());
    for path in loci(base, input)? {
        let locus = Locus::find(base, path)?;
        let standing = standing::of(&reader, &locus)?;
        let [known, ceiling, unknown] =
            ["standing", "authority_ceiling", "unknown"].map(|key| &standing[key]);
        places.push(
            json!({"locus": path, "standing": known, "authority_ceiling": ceiling, "unknown": unknown}),
        );
        bearings.push(locus.bearings(&reader)?);
    }
    let names = input.task.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    bearings.push(locus::in_order(base.store().mentions_of_symbols(&names)?, Vec::new()));
    let hits = search::find(base.store(), &Query::new(&input.task), search::Filter::default())?;
    let keys = ranked(&bearings, hits.page(0, hits.total())?);

    let mut brief = json!({"task": input.task.trim(), "budgetTokens": budget, "places": places});
    let (mut digest, mut misses) = (Digest::of(&keys), 0);
    let mut tokens = estimate_tokens(&brief.to_string()) + CLOSING_TOKENS;
    for key in &keys {
        let item = digest::summary(&reader, key)?;
        let cost = estimate_tokens(&item.to_string()) + 1;
        if tokens + cost <= budget {
            digest.serve(key.kind, item);
            (tokens, misses) = (tokens + cost, 0);
        } else if misses == PATIENCE {
            break;
        } else {
            misses += 1;
        }
    }
    merge(&mut brief, digest.to_json(&[Kind::Finding, Kind::Claim, Kind::Record, Kind::Term]));
    let hash = ids::canonical_hash(&brief);
    let valid =
        checks::given(&input.validate).map(|earlier| json!({"valid": earlier.eq_ignore_ascii_case(&hash)}));
    brief["hash"] = json!(hash);
    merge(&mut brief, valid.unwrap_or_default());
    Ok(brief)
}

/// The paths that were given, and the files and subsystems that the task names. Their order is free.
fn loci<'a>(base: &Base, input: &'a GetBrief) -> Result<BTreeSet<&'a str>> {
    let mut loci: BTreeSet<&str> =
        input.paths.iter().map(|path| path.trim()).filter(|path| !path.is_empty()).collect();
    for word in input.task.split(|c: char| c.is_whitespace() || "`'\"(),;".contains(c)) {
        let word = word.trim_end_matches(['.', ':', '?', '!']);
        let is_file = word.contains(['.', '/']) && base.workspace().is_file(word);
        if is_file || base.store().entity(Kind::Subsystem, word)?.is_some() {
            loci.insert(word);
        }
    }
    Ok(loci)
}

/// Each key once: what is at the paths and also matches the words, then each path's knowledge and the
/// other matches in turn, and the paths' history last.
fn ranked(bearings: &[Vec<Bearing>], hits: Vec<Key>) -> Vec<Key> {
    let of_paths = |is_history: bool| {
        let own = move |all: &Vec<Bearing>| -> Vec<Key> {
            all.iter()
                .filter(|bearing| bearing.is_history == is_history)
                .map(|bearing| bearing.key.clone())
                .collect()
        };
        bearings.iter().map(own).collect::<Vec<_>>()
    };
    let (mut lists, history) = (of_paths(false), of_paths(true));
    let at_paths: HashSet<&Key> = lists.iter().flatten().collect();
    let closed: HashSet<&Key> = history.iter().flatten().collect();
    let (mut keys, mut elsewhere): (Vec<Key>, Vec<Key>) =
        hits.into_iter().partition(|key| at_paths.contains(key));
    elsewhere.retain(|key| !closed.contains(key));
    lists.push(elsewhere);
    let mut turns: Vec<(usize, Key)> =
        lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    keys.extend(turns.into_iter().map(|(_, key)| key).chain(history.into_iter().flatten()));
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.clone()));
    keys
}
