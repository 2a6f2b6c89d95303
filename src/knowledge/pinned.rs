//! Answers that cover the pinned bases as well as the project's own.

use std::rc::Rc;

use super::reader::Knowledge;
use crate::base::Snapshot;
use crate::model::{Item, Key, Result};
use crate::search::Candidate;

/// A base that a pin adds to the answers.
pub struct PinnedBase {
    /// Its path from the project's root, which a call can give as `bundlePath`.
    pub name: String,
    pub base: Rc<Snapshot>,
    /// Whether its citations point into another repository.
    pub is_foreign: bool,
}

/// Names an item in one of the bases.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemKey {
    /// The base's place in [`Knowledge::bases`].
    pub base: usize,
    pub key: Key,
}

/// An item that was found by its wording.
pub struct Match {
    pub item: ItemKey,
    /// See [`Candidate::score`].
    pub score: f64,
    pub is_partial: bool,
}

impl<'a> Knowledge<'a> {
    /// What the project's own base and the pinned ones know together.
    pub fn with_pinned(base: &'a Snapshot, pinned: &'a [PinnedBase]) -> Self {
        let of = |pinned: &'a PinnedBase| {
            let mut knowledge = Self::new(&pinned.base);
            (knowledge.name, knowledge.is_foreign) = (Some(pinned.name.as_str()), pinned.is_foreign);
            knowledge
        };
        let mut own = Self::new(base);
        own.pinned = pinned.iter().map(of).collect();
        own
    }

    /// The project's own base, then each pinned one.
    pub fn bases(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.pinned)
    }

    /// An item, with the knowledge that can judge it.
    pub fn load(&self, ItemKey { base, key }: &ItemKey) -> Result<(&Self, Item)> {
        let owner = self.bases().nth(*base).unwrap_or(self);
        Ok((owner, owner.indexed_item(key)?))
    }
}

/// Merges the candidates of each base, in the order of [`Knowledge::bases`], into one order: whole hits
/// before partial ones, those by score, and equals from each base in turn.
pub(super) fn merge(by_base: Vec<Vec<Candidate>>) -> Vec<Match> {
    let mut all = Vec::new();
    for (base, candidates) in by_base.into_iter().enumerate() {
        for (turn, Candidate { key, score, is_partial }) in candidates.into_iter().enumerate() {
            all.push((turn, Match { item: ItemKey { base, key }, score, is_partial }));
        }
    }
    all.sort_by(|(a_turn, a), (b_turn, b)| {
        a.is_partial.cmp(&b.is_partial).then(b.score.total_cmp(&a.score)).then(a_turn.cmp(b_turn))
    });
    all.into_iter().map(|(_, found)| found).collect()
}
