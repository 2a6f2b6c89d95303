//! What the pages are made from: the base, read into memory, and the working tree, judged as it is asked about.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use jiff::Timestamp;

use super::files::Tree;
use super::highlight;
use super::relations::{Chain, Relations};
use crate::base::Snapshot;
use crate::code::{AnchorDrift, Cited, Drift, DriftState, Language, Location, Workspace, baselines_of};
use crate::format::log::Entry;
use crate::knowledge::Knowledge;
use crate::model::record::{Record, Standing};
use crate::model::{Entity, Key, Kind, Result, survey};
use crate::store::{LogFilter, Store};

/// A piece of evidence as it was cited and as it stands.
pub struct Judged {
    pub cited: Cited,
    pub drift: Drift,
}

impl Judged {
    /// Where the code is now, or else where it was.
    pub fn place(&self) -> Location {
        self.drift.location.clone().unwrap_or_else(|| self.cited.location())
    }
}

pub struct Content<'a> {
    pub base: &'a Snapshot,
    pub store: &'a Store,
    pub workspace: &'a Workspace,
    pub now: Timestamp,
    pub records: BTreeMap<String, Record>,
    /// Of the superseded records.
    pub chains: HashMap<String, Chain>,
    entities: BTreeMap<Kind, BTreeMap<String, Entity>>,
    /// What rests on each piece of evidence.
    citers: HashMap<String, Vec<Key>>,
    evidence: RefCell<HashMap<String, Rc<Judged>>>,
    anchors: RefCell<HashMap<String, Rc<[AnchorDrift]>>>,
    sources: RefCell<HashMap<String, Rc<[String]>>>,
    relations: OnceCell<Relations>,
    tree: OnceCell<Tree>,
    log: OnceCell<Vec<Entry>>,
}

impl<'a> Content<'a> {
    /// Ends the store's read transaction, so that nothing slow happens while a checkpoint waits for it.
    pub fn take(base: &'a Snapshot) -> Result<Self> {
        let (store, knowledge) = (base.store(), Knowledge::new(base));
        let (mut records, mut chains, mut entities) = (BTreeMap::new(), HashMap::new(), BTreeMap::new());
        store.each_record(|record| {
            records.insert(record.id.clone(), record);
            Ok(())
        })?;
        for record in records.values().filter(|record| record.standing() == Standing::Superseded) {
            chains.insert(record.id.clone(), knowledge.assess(record)?.into());
        }
        for &kind in Kind::ALL.iter().filter(|kind| **kind != Kind::Record) {
            let by_id = store.entities(kind)?.into_iter().map(|entity| (entity.id.clone(), entity));
            entities.insert(kind, by_id.collect::<BTreeMap<_, _>>());
        }
        store.end_snapshot();
        let mut citers: HashMap<String, Vec<Key>> = HashMap::new();
        for (&kind, entity) in
            entities.iter().flat_map(|(kind, all)| all.values().map(move |one| (kind, one)))
        {
            for id in all_evidence(entity) {
                citers.entry(id.to_owned()).or_default().push(Key::new(kind, &entity.id));
            }
        }
        Ok(Self {
            store,
            base,
            workspace: base.workspace(),
            now: base.now(),
            chains,
            records,
            entities,
            citers,
            evidence: RefCell::default(),
            anchors: RefCell::default(),
            sources: RefCell::default(),
            relations: OnceCell::new(),
            tree: OnceCell::new(),
            log: OnceCell::new(),
        })
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Entity> {
        self.entities.get(&kind).into_iter().flat_map(BTreeMap::values)
    }

    pub fn all_in<'s>(&'s self, kind: Kind, subsystem: &'s str) -> impl Iterator<Item = &'s Entity> {
        self.all(kind).filter(move |entity| entity.fields.str("subsystem_id") == subsystem)
    }

    pub fn entity(&self, kind: Kind, id: &str) -> Option<&Entity> {
        self.entities.get(&kind)?.get(id)
    }

    pub fn citers(&self, evidence_id: &str) -> &[Key] {
        self.citers.get(evidence_id).map_or(&[], Vec::as_slice)
    }

    /// Does on all cores what a page about everything would otherwise do file by file.
    pub fn prepare(&self) {
        let live = self.records.values().filter(|record| record.standing().is_live());
        let anchored = live.flat_map(baselines_of).filter_map(|(_, cited)| cited);
        let cited: Vec<Cited> =
            self.all(Kind::Evidence).filter_map(|e| e.fields.typed("cited")).chain(anchored).collect();
        self.workspace.prepare(&cited);
    }

    pub fn evidence(&self, id: &str) -> Option<Rc<Judged>> {
        let entity = self.entity(Kind::Evidence, id)?;
        Some(remembered(&self.evidence, id, || {
            Rc::new(match entity.fields.typed("cited") {
                Some(cited) => Judged { drift: self.workspace.judge(&cited), cited },
                None => Judged {
                    cited: Cited { file_path: id.to_owned(), ..Cited::default() },
                    drift: Drift::nowhere(DriftState::Unknown, "the citation cannot be read"),
                },
            })
        }))
    }

    pub fn anchors(&self, record: &Record) -> Rc<[AnchorDrift]> {
        remembered(&self.anchors, &record.id, || self.workspace.anchor_drifts(record).into())
    }

    /// How the code on which an entity now rests stands. Evidence that is not in the log cannot be compared.
    pub fn drift_states(&self, kind: Kind, entity: &Entity) -> Vec<DriftState> {
        let state = |id| self.evidence(id).map_or(DriftState::Unknown, |judged| judged.drift.state);
        survey::judged_evidence(kind, &entity.fields).into_iter().map(state).collect()
    }

    pub fn anchor_states(&self, record: &Record) -> Vec<DriftState> {
        if !record.standing().is_live() {
            return Vec::new();
        }
        self.anchors(record).iter().filter(|one| one.is_telling()).map(|one| one.drift.state).collect()
    }

    /// A file of the working tree as highlighted lines; none if it cannot be read, git ignores it or a
    /// filter may encrypt it.
    pub fn source(&self, path: &str) -> Rc<[String]> {
        remembered(&self.sources, path, || {
            let source = self.workspace.check_path(path).and_then(|path| {
                if self.workspace.is_concealed(&path, None)? { Ok(None) } else { self.workspace.read(&path) }
            });
            let Ok(Some(source)) = source else { return Rc::default() };
            highlight::lines(Language::of_text(path, source.text()), source.slice(source.whole())).into()
        })
    }

    pub fn relations(&self) -> &Relations {
        self.relations.get_or_init(|| Relations::new(&self.records))
    }

    pub fn tree(&self) -> Result<&Tree> {
        once(&self.tree, || Tree::new(self))
    }

    /// Newest first.
    pub fn log(&self) -> Result<&[Entry]> {
        let read = || Ok(self.store.log_entries(&LogFilter::default())?.into_iter().rev().collect());
        once(&self.log, read).map(Vec::as_slice)
    }
}

/// All the evidence that an entity has ever named, once each.
fn all_evidence(entity: &Entity) -> std::collections::BTreeSet<&str> {
    let steps = ["challenges", "resolutions"].into_iter().flat_map(|list| entity.fields.list(list));
    let in_steps =
        steps.filter_map(|step| step["evidence_ids"].as_array()).flatten().filter_map(|id| id.as_str());
    survey::EVIDENCE_FIELDS.into_iter().flat_map(|field| entity.fields.texts(field)).chain(in_steps).collect()
}

fn remembered<T: Clone>(known: &RefCell<HashMap<String, T>>, key: &str, make: impl FnOnce() -> T) -> T {
    if let Some(value) = known.borrow().get(key) {
        return value.clone();
    }
    let value = make();
    known.borrow_mut().insert(key.to_owned(), value.clone());
    value
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
