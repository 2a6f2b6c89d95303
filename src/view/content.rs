//! What the pages are made from: every item of the base, read at one moment, and what `knowledge` says of it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::export::MANIFEST;
use super::highlight;
use crate::base::Snapshot;
use crate::code::Language;
use crate::format::log::LogEntry;
use crate::knowledge::Knowledge;
use crate::knowledge::file_tree::FileTree;
use crate::model::entities::{LedgerFile, SurveyEntity};
use crate::model::record::Record;
use crate::model::{EntityType, Item, Key, Kind, Result};
use crate::store::LogFilter;

/// A log can name a path that no file system could hold.
const MAX_PATH_BYTES: usize = 4096;

pub struct Content<'a> {
    pub base: &'a Snapshot,
    pub knowledge: Knowledge<'a>,
    items: BTreeMap<Kind, BTreeMap<String, Item>>,
    citing: OnceCell<HashMap<String, Vec<Key>>>,
    sources: RefCell<HashMap<String, Rc<[String]>>>,
    paths: OnceCell<BTreeSet<String>>,
    tree: OnceCell<FileTree>,
    log: OnceCell<Vec<LogEntry>>,
}

impl<'a> Content<'a> {
    /// Ends the stores' read transactions, so that nothing slow happens while a checkpoint waits for one.
    pub fn read(knowledge: Knowledge<'a>) -> Result<Self> {
        let (base, mut items) = (knowledge.base, BTreeMap::new());
        for &kind in Kind::ALL {
            items.insert(
                kind,
                knowledge.all(kind)?.into_iter().map(|item| (item.id().to_owned(), item)).collect(),
            );
        }
        knowledge.bases().for_each(|one| one.base.store().end_snapshot());
        let (citing, sources, paths, tree, log) = Default::default();
        Ok(Self { base, knowledge, items, citing, sources, paths, tree, log })
    }

    pub fn everything(&self) -> impl Iterator<Item = &Item> {
        self.items.values().flat_map(BTreeMap::values)
    }

    /// By id.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Item> {
        self.items.get(&kind).into_iter().flat_map(BTreeMap::values)
    }

    /// Every survey entity of one type, beside its item.
    pub fn entities<E: EntityType>(&self) -> impl Iterator<Item = (&Item, E)> {
        self.all(E::KIND).filter_map(|item| match item {
            Item::Survey(_, stored) => Some((item, E::read(stored))),
            Item::Record(_) => None,
        })
    }

    /// Every record, beside its item.
    pub fn records(&self) -> impl Iterator<Item = (&Item, &Record)> {
        self.all(Kind::Record).filter_map(|item| match item {
            Item::Record(record) => Some((item, record)),
            Item::Survey(..) => None,
        })
    }

    pub fn item(&self, key: &Key) -> Option<&Item> {
        self.items.get(&key.kind)?.get(&key.id)
    }

    /// The items that name a piece of evidence anywhere, their challenges and earlier resolutions included.
    pub fn citing(&self, evidence_id: &str) -> &[Key] {
        let citing = self.citing.get_or_init(|| {
            let mut citing: HashMap<String, Vec<Key>> = HashMap::new();
            for item in self.everything() {
                named_evidence(item)
                    .into_iter()
                    .for_each(|id| citing.entry(id.to_owned()).or_default().push(item.key()));
            }
            citing.values_mut().for_each(Vec::dedup);
            citing
        });
        citing.get(evidence_id).map_or(&[], Vec::as_slice)
    }

    /// Does on all cores what a page about all items of these kinds would otherwise do file by file.
    pub fn prepare(&self, kinds: &[Kind]) -> Result<()> {
        self.knowledge.prepare(kinds.iter().flat_map(|kind| self.all(*kind)))
    }

    /// A file of the working tree as highlighted lines; none if it cannot be read, git ignores it or a
    /// filter may encrypt it.
    pub fn source(&self, path: &str) -> Rc<[String]> {
        let highlighted = || {
            let workspace = self.base.workspace();
            let source = workspace.check_path(path).and_then(|path| {
                if workspace.is_concealed(&path, None)? { Ok(None) } else { workspace.read(&path) }
            });
            let Ok(Some(source)) = source else { return Rc::default() };
            highlight::lines(Language::of_text(path, source.text()), source.slice(source.whole())).into()
        };
        self.sources.borrow_mut().entry(path.to_owned()).or_insert_with(highlighted).clone()
    }

    /// The project's files, without those of a site that was written among them, and the files that ledgers list.
    pub fn paths(&self) -> Result<&BTreeSet<String>> {
        once(&self.paths, || {
            let listed = self.base.workspace().files()?;
            let sites: Vec<&str> = listed.iter().filter_map(|path| path.strip_suffix(MANIFEST)).collect();
            let own = listed.iter().filter(|path| !sites.iter().any(|site| path.starts_with(site)));
            let in_ledgers = self.entities::<LedgerFile>().map(|(_, row)| row.file_path);
            Ok(own
                .cloned()
                .chain(in_ledgers.filter(|path| (1..=MAX_PATH_BYTES).contains(&path.len())))
                .collect())
        })
    }

    /// This judges all cited code, so a page about one item does without it.
    pub fn tree(&self) -> Result<&FileTree> {
        once(&self.tree, || {
            self.prepare(&[Kind::Record, Kind::Evidence])?;
            self.knowledge.file_tree(self.paths()?.iter().cloned(), self.everything())
        })
    }

    /// Newest first.
    pub fn log(&self) -> Result<&[LogEntry]> {
        let read = || Ok(self.base.store().log_entries(&LogFilter::default())?.into_iter().rev().collect());
        once(&self.log, read).map(Vec::as_slice)
    }
}

fn named_evidence(item: &Item) -> Vec<&str> {
    let Item::Survey(entity, _) = item else { return Vec::new() };
    let (challenges, resolutions) = match entity {
        SurveyEntity::Claim(claim) => (&claim.challenges[..], &[][..]),
        SurveyEntity::Finding(finding) => (&finding.challenges[..], &finding.resolutions[..]),
        _ => (&[][..], &[][..]),
    };
    let in_steps =
        challenges.iter().map(|it| &it.evidence_ids).chain(resolutions.iter().map(|it| &it.evidence_ids));
    entity.listed_evidence().into_iter().chain(in_steps.flatten()).map(|id| id.as_str()).collect()
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
