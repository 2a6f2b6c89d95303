//! A brief: the items that matter to a task, within a budget. The same base and code give the same bytes.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::coverage::Coverage;
use super::digest::{Digest, as_sent};
use super::pinned::ItemKey;
use super::place::Place;
use super::reader::Knowledge;
use super::related::{self, Related};
use super::summary::Summary;
use crate::base::Snapshot;
use crate::model::record::estimate_tokens;
use crate::model::vocabulary::{FileStanding, SubsystemStatus};
use crate::model::{Kind, Result, ids};
use crate::survey::arguments;

const DEFAULT_BUDGET: usize = 4000;

/// Room for the counts and the hash.
const CLOSING_TOKENS: usize = 95;

/// After this many items in a row that do not fit, no more are tried.
const MOST_MISSES: usize = 10;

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

/// The items that matter to a task.
#[derive(Serialize, JsonSchema)]
pub struct Brief {
    #[serde(flatten)]
    pub opening: Opening,
    #[serde(flatten)]
    pub digest: Digest,
    /// Of all of the above.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hash: String,
    /// Whether the hash that was given to validate is this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid: Option<bool>,
}

/// What a brief holds whatever its budget.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub task: String,
    pub budget_tokens: usize,
    /// The paths that were given, and the files and subsystems that the task names.
    pub places: Vec<BriefPlace>,
}

/// How much of a place the survey has covered.
#[derive(Serialize, JsonSchema)]
pub struct BriefPlace {
    pub locus: String,
    pub standing: Option<FileStanding>,
    pub authority_ceiling: Option<SubsystemStatus>,
    pub unknown: Vec<String>,
}

impl Knowledge<'_> {
    pub fn brief(&self, input: &GetBrief) -> Result<Brief> {
        arguments::require_texts(&[("task", &input.task)])?;
        let (store, budget_tokens) = (self.base.store(), input.budget_tokens.unwrap_or(DEFAULT_BUDGET));
        let (mut places, mut related) = (Vec::new(), Vec::new());
        for name in named_places(self.base, input)? {
            let place = Place::find(self.base, name)?;
            let Coverage { standing, authority_ceiling, unknown, .. } = self.coverage(&place)?;
            places.push(BriefPlace { locus: name.to_owned(), standing, authority_ceiling, unknown });
            related.push(self.about(&place)?);
        }
        let names = input.task.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        related.push(related::in_order(store.mentions_of_symbols(&names)?, Vec::new()));
        let matches = self.relevant(&input.task)?;
        let keys = ranked(&related, matches.iter().map(|found| found.item.clone()).collect());
        let mut partial: HashSet<ItemKey> =
            matches.into_iter().filter(|found| found.is_partial).map(|found| found.item).collect();
        related.iter().flatten().for_each(|one| _ = partial.remove(&one.item_key()));

        let opening = Opening { task: input.task.trim().to_owned(), budget_tokens, places };
        let room = budget_tokens.saturating_sub(estimate_tokens(&as_sent(&opening)) + CLOSING_TOKENS);
        let mut brief =
            Brief { digest: self.fill(&keys, &partial, room)?, opening, hash: String::new(), valid: None };
        brief.hash = ids::canonical_hash(&json!(brief));
        brief.valid =
            arguments::given(&input.validate).map(|earlier| earlier.eq_ignore_ascii_case(&brief.hash));
        Ok(brief)
    }

    /// Serves in order those of `keys` that fit `room` tokens. Only some words speak for the `partial` ones.
    fn fill(&self, keys: &[ItemKey], partial: &HashSet<ItemKey>, mut room: usize) -> Result<Digest> {
        let (mut digest, mut misses) = (Digest::of(keys.iter().map(|one| &one.key)).with_terms(), 0);
        for key in keys {
            let (owner, item) = self.load(key)?;
            let summary = Summary { partial: partial.contains(key), ..owner.summary(&item)? };
            match room.checked_sub(estimate_tokens(&as_sent(&summary)) + 1) {
                Some(left) => {
                    digest.serve(item.kind(), summary);
                    (room, misses) = (left, 0);
                }
                None if misses == MOST_MISSES => break,
                None => misses += 1,
            }
        }
        Ok(digest)
    }
}

/// The paths that were given, and the files and subsystems that the task names. Their order is free.
fn named_places<'a>(base: &Snapshot, input: &'a GetBrief) -> Result<BTreeSet<&'a str>> {
    let mut names: BTreeSet<&str> =
        input.paths.iter().map(|path| path.trim()).filter(|path| !path.is_empty()).collect();
    for word in input.task.split(|c: char| c.is_whitespace() || "`'\"(),;".contains(c)) {
        let word = word.trim_end_matches(['.', ':', '?', '!']);
        let is_file = word.contains(['.', '/']) && base.workspace().is_file(word);
        if is_file || base.store().entity(Kind::Subsystem, word)?.is_some() {
            names.insert(word);
        }
    }
    Ok(names)
}

/// Each key once: what is at the paths and also matches the words, then each path's knowledge and the
/// other matches in turn, and the paths' history last.
fn ranked(related: &[Vec<Related>], hits: Vec<ItemKey>) -> Vec<ItemKey> {
    let of_paths = |is_history: bool| {
        let own = move |all: &Vec<Related>| -> Vec<ItemKey> {
            all.iter().filter(|one| one.is_history == is_history).map(Related::item_key).collect()
        };
        related.iter().map(own).collect::<Vec<_>>()
    };
    let (mut lists, history) = (of_paths(false), of_paths(true));
    let at_paths: HashSet<&ItemKey> = lists.iter().flatten().collect();
    let closed: HashSet<&ItemKey> = history.iter().flatten().collect();
    let (mut keys, mut elsewhere): (Vec<ItemKey>, Vec<ItemKey>) =
        hits.into_iter().partition(|key| at_paths.contains(key));
    elsewhere.retain(|key| !closed.contains(key));
    lists.push(elsewhere);
    let mut turns: Vec<(usize, ItemKey)> =
        lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    keys.extend(turns.into_iter().map(|(_, key)| key).chain(history.into_iter().flatten()));
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.clone()));
    keys
}
