//! The items that are about a place. All look-ups use indexes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::moved_in::MovedIn;
use super::pinned::ItemKey;
use super::place::{FilePart, Place, defined_at};
use super::reader::Knowledge;
use crate::base::Snapshot;
use crate::code::{self, Cited};
use crate::model::anchor::Anchor;
use crate::model::vocabulary::Severity;
use crate::model::{Item, Key, Kind, Result};
use crate::search::{self, Query};
use crate::store::survey::{Anchored, Mention};

/// An item that is about a place.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Related {
    /// It has been replaced or closed, and is served last.
    pub is_history: bool,
    severity: Option<Severity>,
    pub key: Key,
    /// The base's place in [`Knowledge::bases`].
    base: usize,
}

impl Related {
    pub fn item_key(&self) -> ItemKey {
        ItemKey { base: self.base, key: self.key.clone() }
    }
}

impl Knowledge<'_> {
    /// What is about a place, each once: findings worst first, claims and records in turn, then verdicts and
    /// field notes, and history last. The bases take turns.
    pub fn about(&self, place: &Place) -> Result<Vec<Related>> {
        let mut all = Vec::new();
        for (base, knowledge) in self.bases().enumerate() {
            let related = knowledge.about_in_one_base(place, self.base)?.into_iter();
            all.extend(related.map(|one| Related { base, ..one }).enumerate());
        }
        all.sort_by_key(|(turn, one)| (one.is_history, is_background(one.key.kind), *turn));
        Ok(all.into_iter().map(|(_, one)| one).collect())
    }

    /// `own` is the project's base, which says what files a subsystem has.
    fn about_in_one_base(&self, place: &Place, own: &Snapshot) -> Result<Vec<Related>> {
        let store = self.base.store();
        let (mut mentions, mut anchors) = match place {
            Place::File { path, part } => self.in_file(path, part.as_ref())?,
            Place::Folder(path) => (store.mentions_under(path)?, store.records_anchored_under(path)?),
            Place::Subsystem(subsystem) => {
                let rows = own.store().ledger_of(&subsystem.id)?;
                let anchors = rows.iter().map(|row| store.records_anchored_under(&row.file_path));
                (store.mentions_in(&subsystem.id)?, anchors.collect::<Result<Vec<_>>>()?.concat())
            }
            Place::Term(term) => return using_term(self.base, term),
            Place::Unknown(_) => return Ok(Vec::new()),
        };
        let (checked, covering) = self.covering(place, own)?;
        mentions.extend(checked);
        anchors.extend(covering);
        if self.is_foreign {
            return Ok(in_order(Vec::new(), self.conventions_among(anchors)?));
        }
        Ok(in_order(mentions, anchors))
    }

    /// Another repository's citations are about its own files, whatever their paths. Only an anchor that cites
    /// no code there, such as a folder or a glob, can speak for this project too.
    fn conventions_among(&self, anchors: Vec<Anchored>) -> Result<Vec<Anchored>> {
        let mut kept = Vec::new();
        for anchor in anchors {
            let Some(record) = self.base.store().record(&anchor.concept_id)? else { continue };
            let baselines = code::baselines_of(&record);
            if baselines.is_empty() || baselines.iter().any(|(_, cited)| cited.is_none()) {
                kept.push(anchor);
            }
        }
        Ok(kept)
    }

    /// The live items that are about a place, the most important first, each with the knowledge that can
    /// judge it. None of them is judged yet.
    pub fn live_items_about(&self, place: &Place) -> Result<Vec<(&Self, Item)>> {
        let live = self.about(place)?.into_iter().filter(|related| !related.is_history);
        let mut items = live.map(|related| self.load(&related.item_key())).collect::<Result<Vec<_>>>()?;
        items.retain(|(_, item)| item.is_live());
        items.sort_by_cached_key(|(_, item)| item.importance());
        Ok(items)
    }

    fn in_file(&self, path: &str, part: Option<&FilePart>) -> Result<(Vec<Mention>, Vec<Anchored>)> {
        let store = self.base.store();
        let (mut mentions, mut anchors) = (store.mentions_under(path)?, store.records_anchored_under(path)?);
        let mut moved_in = MovedIn::find(self, path)?;
        for evidence_id in &moved_in.evidence_ids {
            mentions.extend(store.mentions_of(evidence_id)?);
        }
        if let Some(part) = part {
            let within = |mention: Mention| Ok(self.is_within(&mention, path, part)?.then_some(mention));
            mentions =
                mentions.into_iter().filter_map(|one| within(one).transpose()).collect::<Result<_>>()?;
            let mut covered: HashMap<String, bool> = HashMap::new();
            anchors.retain(|Anchored { symbol, .. }| {
                let covers = || part.covers(Some(symbol), &defined_at(self.base, path, symbol));
                symbol.is_empty() || *covered.entry(symbol.clone()).or_insert_with(covers)
            });
            let within =
                |anchored: Anchored| Ok(self.has_lines_within(&anchored, path, part)?.then_some(anchored));
            anchors = anchors.into_iter().filter_map(|one| within(one).transpose()).collect::<Result<_>>()?;
            moved_in.anchors.retain(|(_, lines)| part.covers(None, lines.as_slice()));
        }
        anchors.extend(moved_in.anchors.into_iter().map(|(anchor, _)| anchor));
        Ok((mentions, anchors))
    }

    /// False if the anchor means some lines, and those now stand outside the part.
    fn has_lines_within(&self, anchored: &Anchored, path: &str, part: &FilePart) -> Result<bool> {
        let Some(record) = self.base.store().record(&anchored.concept_id)? else { return Ok(true) };
        let mut anchors = code::baselines_of(&record);
        anchors.retain(|(anchor, _)| {
            anchor.file == path && anchor.symbol.as_deref().unwrap_or_default() == anchored.symbol
        });
        let lines = |cited: &Cited| self.base.workspace().judge(cited).location?.line_range;
        let is_within = |(anchor, cited): &(Anchor, Option<Cited>)| {
            cited
                .as_ref()
                .filter(|_| anchor.has_lines())
                .and_then(lines)
                .is_none_or(|lines| part.covers(None, &[lines]))
        };
        Ok(anchors.is_empty() || anchors.iter().any(is_within))
    }

    fn is_within(&self, mention: &Mention, path: &str, part: &FilePart) -> Result<bool> {
        let Some(evidence_id) = &mention.evidence_id else { return Ok(true) };
        let evidence = self.evidence(evidence_id)?;
        let symbol = evidence.cited.as_ref().and_then(|cited| cited.symbol.as_deref());
        Ok(match &evidence.drift.location {
            Some(now) => now.file_path == path && part.covers(symbol, now.line_range.as_slice()),
            None => part.covers(symbol, &[]),
        })
    }
}

/// Each once, in the order of [`Knowledge::about`].
pub(super) fn in_order(mentions: Vec<Mention>, anchors: Vec<Anchored>) -> Vec<Related> {
    let mentioned = mentions.into_iter().map(|Mention { key, is_history, severity, .. }| Related {
        is_history,
        severity,
        key,
        base: 0,
    });
    let anchored = anchors.into_iter().map(|Anchored { concept_id, is_history, .. }| Related {
        is_history,
        severity: None,
        key: Key::record(concept_id),
        base: 0,
    });
    let mut all: Vec<Related> = mentioned.chain(anchored).collect();
    all.sort();
    all.dedup();
    interleaved(all)
}

/// The items that use a term, best match first.
fn using_term(base: &Snapshot, term: &str) -> Result<Vec<Related>> {
    let hits = search::find(base.store(), &Query::new(term), search::Filter::default())?;
    let keys = if hits.are_partial() { Vec::new() } else { hits.page(0, hits.total())? };
    let related = |key| Related { is_history: false, severity: None, key, base: 0 };
    Ok(keys.into_iter().filter(|key| key.kind != Kind::Term).map(related).collect())
}

fn is_background(kind: Kind) -> bool {
    matches!(kind, Kind::Disposition | Kind::Note)
}

/// Takes one of each kind in turn, so that a budget leaves no kind out.
fn interleaved(sorted: Vec<Related>) -> Vec<Related> {
    let mut taken: BTreeMap<(bool, Kind), usize> = BTreeMap::new();
    let mut placed: Vec<_> = sorted
        .into_iter()
        .map(|one| {
            let turn = taken.entry((one.is_history, one.key.kind)).and_modify(|turn| *turn += 1).or_default();
            ((one.is_history, is_background(one.key.kind), *turn, Reverse(one.key.kind)), one)
        })
        .collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, related)| related).collect()
}
