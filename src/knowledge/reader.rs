//! Loads items, and judges their citations against the working tree.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use jiff::Timestamp;

use crate::base::Snapshot;
use crate::code::{self, Checker};
use crate::model::cited::{Cited, Drift, DriftState, Location};
use crate::model::entities::{Evidence, SurveyEntity};
use crate::model::record::Record;
use crate::model::{Code, Error, Id, Item, Key, Kind, Result};
use crate::records::chains::Chains;
use crate::store::Scope;
use crate::survey::gates::Gates;
use crate::survey::tree;

/// What a base knows, for the length of one call. It judges each piece of evidence once, and walks each
/// chain of replacements once.
pub struct Knowledge<'a> {
    pub base: &'a Snapshot,
    /// The base's path, if it is here because of a pin.
    pub name: Option<&'a str>,
    /// Whether its citations point into another repository than the project's.
    pub(super) is_foreign: bool,
    pub(super) pinned: Vec<Knowledge<'a>>,
    pub(super) now: Timestamp,
    pub(super) chains: Chains<'a>,
    pub(super) checker: Checker<'a>,
    pub(super) gates: Gates<'a>,
    pub(super) scopes: OnceCell<Vec<Scope>>,
    evidence: RefCell<HashMap<String, Rc<JudgedCitation>>>,
    commits: RefCell<HashMap<Option<String>, bool>>,
}

/// A piece of evidence or a record's anchor, and how it stands to the working tree.
#[derive(Debug)]
pub struct JudgedCitation {
    /// The id of the evidence, or the label of the anchor.
    pub label: String,
    /// `None` for evidence that this checkout's log lacks, and for an anchor without a baseline.
    pub cited: Option<Cited>,
    pub drift: Drift,
}

impl JudgedCitation {
    /// Where the code is now, or else where it was.
    pub fn place(&self) -> Option<Location> {
        self.drift.location.clone().or_else(|| self.cited.as_ref().map(Cited::location))
    }
}

impl<'a> Knowledge<'a> {
    pub fn new(base: &'a Snapshot) -> Self {
        let (evidence, commits) = Default::default();
        let (name, is_foreign, pinned) = Default::default();
        Self {
            base,
            name,
            is_foreign,
            pinned,
            now: base.now(),
            chains: Chains::new(base.store()),
            checker: base.checker(),
            gates: Gates::new(base),
            scopes: OnceCell::new(),
            evidence,
            commits,
        }
    }

    /// Gives the checks of each base another time limit. Those that it cuts short are `unknown`.
    pub fn with_time_for_checks(self, limit: Duration) -> Self {
        let pinned = self.pinned.into_iter().map(|pinned| pinned.with_time_for_checks(limit)).collect();
        Self { checker: self.checker.within(limit), pinned, ..self }
    }

    pub fn item(&self, key: &Key) -> Result<Option<Item>> {
        let store = self.base.store();
        Ok(match key.kind {
            Kind::Record => store.record(&key.id)?.map(Item::Record),
            kind => store.entity(kind, &key.id)?.and_then(|stored| Item::of_entity(kind, stored)),
        })
    }

    /// The item of a key that the store gave in this call.
    pub fn indexed_item(&self, key: &Key) -> Result<Item> {
        self.item(key)?.ok_or_else(|| {
            let fact = format!("the index names {key}, which the store does not hold");
            Error::new(Code::StoreDamaged, fact, "Run `fieldbook doctor --fix`.")
        })
    }

    /// Every item of a kind, by id.
    pub fn all(&self, kind: Kind) -> Result<Vec<Item>> {
        let (store, mut items) = (self.base.store(), Vec::new());
        match kind {
            Kind::Record => store.each_record(|record| {
                items.push(Item::Record(record));
                Ok(())
            })?,
            _ => items.extend(store.entities(kind)?.into_iter().filter_map(|one| Item::of_entity(kind, one))),
        }
        Ok(items)
    }

    /// Reads the code that these items cite on all cores, ahead of judging them one by one.
    pub fn prepare<'i>(&self, items: impl IntoIterator<Item = &'i Item>) -> Result<()> {
        let (mut records, mut evidence, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            checks.extend((item.kind() == Kind::Claim && item.is_live()).then(|| item.checks()));
            match item {
                Item::Record(record) => records.push(record),
                Item::Survey(SurveyEntity::Evidence(one), _) => evidence.extend(one.clone().into_cited()),
                Item::Survey(entity, _) => {
                    evidence.extend(self.base.store().cited_evidence(entity.judged_evidence())?);
                }
            }
        }
        self.prepare_checks(checks);
        self.prepare_records(records);
        self.base.workspace().prepare(evidence.iter().map(|one| &one.cited));
        evidence.into_iter().for_each(|one| drop(self.judge(&one.id, Some(one.cited))));
        Ok(())
    }

    /// As [`Knowledge::prepare`], for records.
    pub fn prepare_records<'r>(&self, records: impl IntoIterator<Item = &'r Record>) {
        let live = records.into_iter().filter(|record| record.standing().is_live()).collect::<Vec<_>>();
        self.prepare_checks(live.iter().map(|record| record.checks()));
        let cited: Vec<_> =
            live.into_iter().flat_map(code::baselines_of).filter_map(|(_, cited)| cited).collect();
        self.base.workspace().prepare(&cited);
    }

    /// The code that an item now rests on, whose drift puts it in doubt. A closed item rests on none, and
    /// the evidence of a challenge is no part of it.
    pub fn citations(&self, item: &Item) -> Result<Vec<Rc<JudgedCitation>>> {
        match item {
            Item::Record(record) => Ok(self.anchors(record)),
            Item::Survey(entity, _) => entity.judged_evidence().iter().map(|id| self.evidence(id)).collect(),
        }
    }

    /// As [`Knowledge::citations`], for a record. An anchor whose drift says nothing is left out.
    pub(super) fn anchors(&self, record: &Record) -> Vec<Rc<JudgedCitation>> {
        if !record.standing().is_live() {
            return Vec::new();
        }
        let anchors = self.base.workspace().anchor_drifts(record).into_iter();
        anchors
            // A shared convention names paths of the projects that pin it, which its own repository lacks.
            .filter(|one| if self.is_foreign { one.baseline.is_some() } else { one.is_telling() })
            .map(|one| {
                Rc::new(JudgedCitation { label: one.anchor.label(), cited: one.baseline, drift: one.drift })
            })
            .collect()
    }

    pub fn evidence(&self, id: &str) -> Result<Rc<JudgedCitation>> {
        if let Some(known) = self.evidence.borrow().get(id) {
            return Ok(known.clone());
        }
        let evidence = self.base.store().get(&Id::<Evidence>::new(id))?;
        Ok(self.judge(id, evidence.and_then(|evidence| evidence.cited)))
    }

    fn judge(&self, evidence_id: &str, cited: Option<Cited>) -> Rc<JudgedCitation> {
        let judge = || {
            let drift = match &cited {
                Some(cited) => self.base.workspace().judge(cited),
                None => Drift::nowhere(DriftState::Unknown, "this checkout's log lacks the evidence"),
            };
            Rc::new(JudgedCitation { label: evidence_id.to_owned(), cited, drift })
        };
        self.evidence.borrow_mut().entry(evidence_id.to_owned()).or_insert_with(judge).clone()
    }

    /// Whether this clone has the commit at which the code was cited.
    pub fn has_commit_of(&self, cited: &Cited) -> Result<bool> {
        if let Some(known) = self.commits.borrow().get(&cited.ref_sha) {
            return Ok(*known);
        }
        let has_commit = tree::resolves(self.base, cited.ref_sha.as_deref())?;
        self.commits.borrow_mut().insert(cited.ref_sha.clone(), has_commit);
        Ok(has_commit)
    }
}
