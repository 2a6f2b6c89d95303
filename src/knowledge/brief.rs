//! A brief: the items that matter to a task, within a budget. The same base and code give the same bytes.

mod ranking;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::coverage::Coverage;
use super::digest::{Digest, as_sent};
use super::place::Place;
use super::reader::Knowledge;
use super::related;
use super::summary::Summary;
use crate::base::Snapshot;
use crate::model::record::estimate_tokens;
use crate::model::vocabulary::{FileStanding, SubsystemStatus};
use crate::model::{Item, Kind, Result, ids};
use crate::search::opening;
use crate::survey::arguments;
use ranking::{Candidate, Ranking};

const DEFAULT_BUDGET: usize = 4000;

/// How many items a brief opens with.
const TOP: usize = 5;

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

/// What a brief says before its items.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    /// The five items that matter most, of all kinds, as far as the budget allows.
    pub top: Vec<TopItem>,
    pub task: String,
    pub budget_tokens: usize,
    /// The paths that were given, and the files and subsystems that the task names.
    pub places: Vec<BriefPlace>,
}

#[derive(Serialize, JsonSchema)]
pub struct TopItem {
    pub kind: Kind,
    pub id: String,
    pub title: String,
    /// It is superseded, rejected or settled, and is here because fewer than five items are live.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub closed: bool,
    /// The pinned base that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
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
        let (mut places, mut ranking) = (Vec::new(), Ranking::default());
        for name in named_places(self.base, input)? {
            let place = Place::find(self.base, name)?;
            let Coverage { standing, authority_ceiling, unknown, .. } = self.coverage(&place)?;
            places.push(BriefPlace { locus: name.to_owned(), standing, authority_ceiling, unknown });
            ranking.add_place(&self.about(&place)?);
        }
        let (code, plain) = ranking::symbol_names(&input.task);
        for (names, is_code) in
            [(code, true), (plain, false)].into_iter().filter(|(names, _)| !names.is_empty())
        {
            ranking.add_symbols(&related::in_order(store.mentions_of_symbols(&names)?, Vec::new()), is_code);
        }
        ranking.add_matches(self.relevant(&ranking::wording(&input.task, |word| is_file(self.base, word)))?);
        let candidates = ranking.finish(self)?;

        let mut opening =
            Opening { top: Vec::new(), task: input.task.trim().to_owned(), budget_tokens, places };
        let mut room =
            Room(budget_tokens.saturating_sub(estimate_tokens(&as_sent(&opening)) + CLOSING_TOKENS));
        for served in self.live_first(&candidates).take(TOP) {
            let (_, owner, item) = served?;
            let top = TopItem::of(owner, &item);
            if !room.take(&top) {
                break;
            }
            opening.top.push(top);
        }
        let mut brief =
            Brief { digest: self.fill(&candidates, room)?, opening, hash: String::new(), valid: None };
        brief.hash = ids::canonical_hash(&json!(brief));
        brief.valid =
            arguments::given(&input.validate).map(|earlier| earlier.eq_ignore_ascii_case(&brief.hash));
        Ok(brief)
    }

    /// Loads the candidates as they are asked for: the live ones in order, and then the closed ones.
    fn live_first<'c>(
        &self,
        candidates: &'c [Candidate],
    ) -> impl Iterator<Item = Result<(&'c Candidate, &Self, Item)>> {
        let pass = move |is_live: bool| {
            let loaded =
                candidates.iter().map(|one| self.load(&one.item).map(|(owner, item)| (one, owner, item)));
            loaded.filter(move |loaded| loaded.as_ref().map_or(true, |(.., item)| item.is_live() == is_live))
        };
        pass(true).chain(pass(false))
    }

    /// Serves in order those that fit. A closed item never takes the room that a live one lacked.
    fn fill(&self, candidates: &[Candidate], mut room: Room) -> Result<Digest> {
        let mut digest = Digest::of(candidates.iter().map(|one| &one.item.key)).with_terms();
        let (mut misses, mut has_omitted_live) = (0, false);
        for served in self.live_first(candidates) {
            let (candidate, owner, item) = served?;
            if misses > MOST_MISSES || (has_omitted_live && !item.is_live()) {
                break;
            }
            let summary = Summary { partial: candidate.is_partial, ..owner.summary(&item)? };
            if room.take(&summary) {
                digest.serve(item.kind(), summary);
                misses = 0;
            } else {
                (misses, has_omitted_live) = (misses + 1, item.is_live());
            }
        }
        Ok(digest)
    }
}

/// The tokens that are left of a budget.
struct Room(usize);

impl Room {
    /// Takes the room for one item of a list, if there is that much.
    fn take(&mut self, part: &impl Serialize) -> bool {
        self.0.checked_sub(estimate_tokens(&as_sent(part)) + 1).map(|left| self.0 = left).is_some()
    }
}

impl TopItem {
    fn of(owner: &Knowledge, item: &Item) -> Self {
        let title = opening(item.headline().unwrap_or(item.id()));
        let base = owner.name.map(str::to_owned);
        Self { kind: item.kind(), id: item.id().to_owned(), title, closed: !item.is_live(), base }
    }
}

/// The paths that were given, and the files and subsystems that the task names. Their order is free.
fn named_places<'a>(base: &Snapshot, input: &'a GetBrief) -> Result<BTreeSet<&'a str>> {
    let mut names: BTreeSet<&str> =
        input.paths.iter().map(|path| path.trim()).filter(|path| !path.is_empty()).collect();
    for word in ranking::words(&input.task) {
        if is_file(base, word) || base.store().entity(Kind::Subsystem, word)?.is_some() {
            names.insert(word);
        }
    }
    Ok(names)
}

fn is_file(base: &Snapshot, word: &str) -> bool {
    word.contains(['.', '/']) && base.workspace().is_file(word)
}
