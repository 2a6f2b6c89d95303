//! A place that someone asks about, and the knowledge that bears on it. All look-ups use indexes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::reader::Reader;
use super::{arrivals, ledger};
use crate::base::Base;
use crate::model::cited::LineRange;
use crate::model::vocabulary::Severity;
use crate::model::{Entity, Key, Kind, Result};
use crate::search;
use crate::search::Query;
use crate::store::survey::{Anchored, Mention};

pub enum Locus {
    File {
        path: String,
        focus: Option<Focus>,
    },
    Folder(String),
    Subsystem(Entity),
    Term(Entity),
    /// With the reason.
    Unknown(String),
}

/// A part of a file.
pub struct Focus {
    pub symbol: Option<String>,
    /// Empty for a symbol that the file does not define.
    pub lines: Vec<LineRange>,
}

/// A record, claim or finding that bears on a locus.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bearing {
    /// It has been replaced or closed, and is served last.
    pub is_history: bool,
    severity: Option<Severity>,
    pub key: Key,
}

impl Locus {
    /// A file comes before a subsystem of the same name, that before a folder, and a term last.
    pub fn find(base: &Base, typed: &str) -> Result<Self> {
        let (store, typed) = (base.store(), typed.trim());
        let inside = Path::new(typed).strip_prefix(base.workspace().root()).ok().and_then(Path::to_str);
        let name = inside.map_or(typed, |inside| if inside.is_empty() { "." } else { inside });
        let path = ledger::pattern(base, name);
        if let Some(path) = path.as_ref().ok().filter(|path| base.workspace().is_file(path)) {
            return Ok(Self::File { path: path.clone(), focus: None });
        }
        if let Some(subsystem) = store.entity(Kind::Subsystem, typed)? {
            return Ok(Self::Subsystem(subsystem));
        }
        if let Ok(path) = &path {
            if base.workspace().is_folder(path) {
                return Ok(Self::Folder(path.clone()));
            }
            match store.known_path(path)? {
                Some(known) if known == *path => return Ok(Self::File { path: known, focus: None }),
                Some(_) => return Ok(Self::Folder(path.clone())),
                None => {}
            }
        }
        if let Some((file, part)) = name.split_once([':', '#'])
            && let Ok(path) = base.workspace().contain(file)
            && (base.workspace().is_file(&path) || store.known_path(&path)?.as_ref() == Some(&path))
        {
            let focus =
                Some(part.trim()).filter(|part| !part.is_empty()).map(|part| Focus::find(base, &path, part));
            return Ok(Self::File { path, focus });
        }
        let term =
            store.id_in_any_case(Kind::Term, typed)?.map(|id| store.entity(Kind::Term, &id)).transpose()?;
        Ok(match (term.flatten(), path) {
            (Some(term), _) => Self::Term(term),
            (None, Err(refusal)) => Self::Unknown(refusal.message().to_owned()),
            (None, Ok(_)) => Self::Unknown(format!("no file, folder, subsystem or term is named {typed:?}")),
        })
    }

    /// What bears on it, each once: findings worst first, claims and records in turn, and history last.
    pub fn bearings(&self, reader: &Reader) -> Result<Vec<Bearing>> {
        let store = reader.base.store();
        let (mentions, anchors) = match self {
            Self::File { path, focus } => in_file(reader, path, focus.as_ref())?,
            Self::Folder(path) => (store.mentions_under(path)?, store.records_anchored_under(path)?),
            Self::Subsystem(subsystem) => {
                let rows = store.ledger_of(&subsystem.id)?;
                let anchors = rows.iter().map(|row| store.records_anchored_under(&row.file_path));
                (store.mentions_in(&subsystem.id)?, anchors.collect::<Result<Vec<_>>>()?.concat())
            }
            Self::Term(term) => return mentioning(reader.base, &term.id),
            Self::Unknown(_) => return Ok(Vec::new()),
        };
        Ok(in_order(mentions, anchors))
    }
}

/// Each once, in the order of [`Locus::bearings`].
pub fn in_order(mentions: Vec<Mention>, anchors: Vec<Anchored>) -> Vec<Bearing> {
    let mentioned = mentions.into_iter().map(|Mention { key, is_history, severity, .. }| Bearing {
        is_history,
        severity,
        key,
    });
    let anchored = anchors.into_iter().map(|Anchored { concept_id, is_history, .. }| Bearing {
        is_history,
        severity: None,
        key: Key::record(concept_id),
    });
    let mut all: Vec<Bearing> = mentioned.chain(anchored).collect();
    all.sort();
    all.dedup();
    in_turn(all)
}

impl Focus {
    fn find(base: &Base, path: &str, part: &str) -> Self {
        // An editor gives `line:column`.
        match part.split(':').next().and_then(|lines| lines.parse().ok()) {
            Some(lines) => Self { symbol: None, lines: vec![lines] },
            None => Self { symbol: Some(part.to_owned()), lines: defined_at(base, path, part) },
        }
    }

    fn covers_mention(&self, reader: &Reader, path: &str, mention: &Mention) -> Result<bool> {
        let Some(evidence_id) = &mention.evidence_id else { return Ok(true) };
        let judged = reader.judge(evidence_id)?;
        let symbol = judged.evidence.as_ref().and_then(|evidence| evidence.cited.symbol.as_deref());
        Ok(match &judged.drift.location {
            Some(now) => now.file_path == path && self.covers(symbol, now.line_range.as_slice()),
            None => self.covers(symbol, &[]),
        })
    }

    /// Whether it takes in code that stands at `lines` under this name.
    fn covers(&self, symbol: Option<&str>, lines: &[LineRange]) -> bool {
        let name = |symbol: &str| symbol.rsplit([':', '.']).next().map(str::to_owned);
        if lines.is_empty() || self.lines.is_empty() {
            // Where one of the two cannot be placed, only differing names tell them apart.
            return self
                .symbol
                .as_deref()
                .zip(symbol)
                .is_none_or(|(ours, theirs)| name(ours) == name(theirs));
        }
        self.lines.iter().any(|ours| lines.iter().any(|theirs| ours.overlaps(*theirs)))
    }
}

fn defined_at(base: &Base, path: &str, symbol: &str) -> Vec<LineRange> {
    let source = base.workspace().read(path).ok().flatten();
    source.iter().flat_map(|source| source.find_symbol(symbol)).map(|found| found.with_comments()).collect()
}

fn in_file(reader: &Reader, path: &str, focus: Option<&Focus>) -> Result<(Vec<Mention>, Vec<Anchored>)> {
    let (base, store) = (reader.base, reader.base.store());
    let (mut mentions, mut anchors) = (store.mentions_under(path)?, store.records_anchored_under(path)?);
    let mut arrived = arrivals::at(reader, path)?;
    for evidence_id in &arrived.evidence_ids {
        mentions.extend(store.mentions_of(evidence_id)?);
    }
    if let Some(focus) = focus {
        let within = |mention: Mention| Ok(focus.covers_mention(reader, path, &mention)?.then_some(mention));
        mentions =
            mentions.into_iter().filter_map(|mention| within(mention).transpose()).collect::<Result<_>>()?;
        let mut covered: HashMap<String, bool> = HashMap::new();
        anchors.retain(|Anchored { symbol, .. }| {
            let covers = || focus.covers(Some(symbol), &defined_at(base, path, symbol));
            symbol.is_empty() || *covered.entry(symbol.clone()).or_insert_with(covers)
        });
        arrived.anchors.retain(|(_, lines)| focus.covers(None, lines.as_slice()));
    }
    anchors.extend(arrived.anchors.into_iter().map(|(anchor, _)| anchor));
    // An anchor on a folder speaks for every file in it.
    for folder in path.match_indices('/').map(|(slash, _)| &path[..slash]) {
        anchors.extend(store.records_anchored_on_folder(folder)?);
    }
    Ok((mentions, anchors))
}

/// The records, claims and findings that use a term, best match first.
fn mentioning(base: &Base, term: &str) -> Result<Vec<Bearing>> {
    let hits = search::find(base.store(), &Query::new(term), search::Filter::default())?;
    let keys = if hits.are_partial() { Vec::new() } else { hits.page(0, hits.total())? };
    let bearing = |key| Bearing { is_history: false, severity: None, key };
    Ok(keys.into_iter().filter(|key| key.kind != Kind::Term).map(bearing).collect())
}

/// Deals the kinds out in turn, so that a budget starves none of them.
fn in_turn(sorted: Vec<Bearing>) -> Vec<Bearing> {
    let mut dealt: BTreeMap<(bool, Kind), usize> = BTreeMap::new();
    let place = |bearing: Bearing| {
        let turn =
            dealt.entry((bearing.is_history, bearing.key.kind)).and_modify(|turn| *turn += 1).or_default();
        ((bearing.is_history, *turn, std::cmp::Reverse(bearing.key.kind)), bearing)
    };
    let mut placed: Vec<_> = sorted.into_iter().map(place).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, bearing)| bearing).collect()
}
