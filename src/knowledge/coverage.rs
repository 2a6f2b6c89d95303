//! How much of a place the survey has covered, and what it does not know.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::place::{FilePart, Place};
use super::reader::Knowledge;
use super::summary::Summary;
use crate::base::Snapshot;
use crate::model::cited::LineRange;
use crate::model::entities::{Subsystem, SurveyEntity};
use crate::model::vocabulary::{FileClassification, FileStanding, SubsystemStatus};
use crate::model::{EntityType, Id, Item, Kind, Result, Warning};
use crate::store::survey::{Filter, LedgerRow};
use crate::survey::tree;

/// How many owners are named, weakest first, so that a large folder leaves room for content.
const OWNERS_NAMED: usize = 12;

#[derive(Serialize, JsonSchema)]
pub struct Coverage {
    #[serde(flatten)]
    pub subject: Subject,
    /// What its owners agree on, or else `mixed`. A term has none.
    pub standing: Option<FileStanding>,
    /// The weakest standing that an owner gives it.
    pub authority: Option<FileStanding>,
    /// The status of the owner whose survey has come least far.
    pub authority_ceiling: Option<SubsystemStatus>,
    /// What may not be concluded at that authority and ceiling.
    pub cannot_justify: Vec<&'static str>,
    /// The subsystems that list it, weakest first; 12 at most.
    pub owners: Vec<Owner>,
    pub owner_count: usize,
    /// What nobody has found out, each as a sentence.
    pub unknown: Vec<String>,
}

/// What the place turned out to be.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Subject {
    File {
        file_path: String,
    },
    Lines {
        file_path: String,
        lines: Vec<LineRange>,
    },
    Symbol {
        file_path: String,
        symbol: String,
        lines: Vec<LineRange>,
    },
    Folder {
        file_path: String,
        files: FileCounts,
    },
    Subsystem {
        name: Option<String>,
        purpose: Option<String>,
        jump_in_reading: Option<String>,
        files: FileCounts,
    },
    Term {
        term: Box<Summary>,
    },
    Unknown,
}

/// Files by their weakest standing.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct FileCounts {
    pub total: usize,
    #[serde(flatten)]
    pub by_standing: BTreeMap<FileStanding, usize>,
}

impl FileCounts {
    pub fn add(&mut self, standing: FileStanding) {
        self.total += 1;
        *self.by_standing.entry(standing).or_default() += 1;
    }

    pub fn of(&self, standing: FileStanding) -> usize {
        self.by_standing.get(&standing).copied().unwrap_or(0)
    }

    /// All but the excluded files, which nobody is to read.
    pub fn to_examine(&self) -> usize {
        self.total - self.of(FileStanding::Excluded)
    }
}

/// A subsystem that lists the place.
#[derive(Serialize, JsonSchema)]
pub struct Owner {
    pub subsystem_id: String,
    pub status: SubsystemStatus,
    /// Only where the place is one file.
    #[serde(flatten)]
    pub file: Option<OwnedFile>,
    /// Contests over the subsystem, or over its row for the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// What one subsystem's ledger says of a file.
#[derive(Serialize, JsonSchema)]
pub struct OwnedFile {
    pub classification: FileClassification,
    pub standing: FileStanding,
    pub examined_sha: Option<String>,
}

impl Knowledge<'_> {
    pub fn coverage(&self, place: &Place) -> Result<Coverage> {
        let mut tally =
            Tally { base: self.base, standings: vec![], owners: BTreeMap::new(), unknown: vec![] };
        let subject = match place {
            Place::File { path, part } => tally.file(path, part.as_ref())?,
            Place::Folder(path) => tally.folder(path)?,
            Place::Subsystem(subsystem) => {
                tally.owner(&subsystem.id)?;
                let Subsystem { name, purpose, jump_in_reading, .. } = subsystem.clone();
                let files = tally.files(&self.base.store().ledger_of(&subsystem.id)?, 0);
                Subject::Subsystem { name, purpose, jump_in_reading, files }
            }
            Place::Term(id) => {
                let item = self.indexed_item(&id.key())?;
                if let Item::Survey(SurveyEntity::Term(term), _) = &item {
                    term.subsystem_ids.iter().try_for_each(|id| tally.owner(id).map(drop))?;
                }
                Subject::Term { term: Box::new(self.summary(&item)?) }
            }
            Place::Unknown(reason) => {
                tally.unknown.push(format!("{reason}; `search` looks for it as text"));
                Subject::Unknown
            }
        };
        tally.finish(subject)
    }
}

/// A [`Coverage`] while it is gathered.
struct Tally<'a> {
    base: &'a Snapshot,
    standings: Vec<FileStanding>,
    owners: BTreeMap<String, Owner>,
    unknown: Vec<String>,
}

impl Tally<'_> {
    /// Counts a subsystem among the owners.
    fn owner(&mut self, id: &str) -> Result<&mut Owner> {
        let stored = self.base.store().entity(Kind::Subsystem, id)?.unwrap_or_default();
        Ok(self.owners.entry(id.to_owned()).or_insert_with(|| Owner {
            subsystem_id: id.to_owned(),
            status: Subsystem::read(&stored).status,
            file: None,
            warnings: Vec::from_iter(Warning::contested(&stored.sides)),
        }))
    }

    fn file(&mut self, path: &str, part: Option<&FilePart>) -> Result<Subject> {
        let (store, workspace) = (self.base.store(), self.base.workspace());
        for row in store.ledger_under(path)?.into_iter().filter(|row| row.file_path == path) {
            let (standing, id) = (tree::standing(self.base, &row), Id::<Subsystem>::new(&*row.subsystem_id));
            let stored = store.entity(Kind::File, &id.file(path))?.unwrap_or_default();
            let owner = self.owner(&id)?;
            owner.file = Some(OwnedFile {
                classification: row.classification,
                standing,
                examined_sha: row.examined_sha,
            });
            owner.warnings.extend(Warning::contested(&stored.sides));
            self.standings.push(standing);
            self.unknown.extend(match standing {
                FileStanding::ScopedUnread => Some(format!("{id} lists the file, and nobody has read it")),
                FileStanding::ExaminedStale => {
                    Some(format!("the file has changed since it was read for {id}"))
                }
                FileStanding::Unknown => {
                    let cause = workspace.comparable_blob(path, row.examined_blob.as_deref()).err();
                    cause.map(|cause| cause.message().to_owned())
                }
                FileStanding::Excluded => Some(format!("{id} excludes the file as `{}`", row.classification)),
                _ => None,
            });
        }
        if self.standings.is_empty() {
            self.unknown.push("no subsystem lists the file, so no survey has read it".to_owned());
        }
        if !workspace.is_file(path) {
            self.unknown.push("the file is not in the working tree".to_owned());
        } else if let Some(FilePart { symbol: Some(symbol), .. }) = part.filter(|part| part.lines.is_empty())
        {
            self.unknown.push(format!("the file does not define {symbol}"));
        }
        self.open_notes(path)?;
        let file_path = path.to_owned();
        Ok(match part.map(|part| (part.symbol.clone(), part.lines.clone())) {
            None => Subject::File { file_path },
            Some((None, lines)) => Subject::Lines { file_path, lines },
            Some((Some(symbol), lines)) => Subject::Symbol { file_path, symbol, lines },
        })
    }

    fn folder(&mut self, path: &str) -> Result<Subject> {
        let rows = self.base.store().ledger_under(path)?;
        let owners: BTreeSet<&str> = rows.iter().map(|row| row.subsystem_id.as_str()).collect();
        owners.into_iter().try_for_each(|id| self.owner(id).map(drop))?;
        let is_inside = |file: &&String| {
            path.is_empty() || file.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
        };
        let is_unlisted = |file: &&String| rows.binary_search_by(|row| row.file_path.cmp(file)).is_err();
        let unledgered = self.base.workspace().files()?.iter().filter(is_inside).filter(is_unlisted).count();
        let files = self.files(&rows, unledgered);
        self.open_notes(path)?;
        Ok(Subject::Folder { file_path: path.to_owned(), files })
    }

    /// `rows` is sorted by path.
    fn files(&mut self, rows: &[LedgerRow], unledgered: usize) -> FileCounts {
        let weakest = |owners: &[LedgerRow]| owners.iter().map(|row| tree::standing(self.base, row)).min();
        self.standings = rows.chunk_by(|a, b| a.file_path == b.file_path).filter_map(weakest).collect();
        self.standings.extend(std::iter::repeat_n(FileStanding::Unledgered, unledgered));
        let (total, mut counts) = (self.standings.len(), FileCounts::default());
        self.standings.iter().for_each(|standing| counts.add(*standing));
        for (standing, count) in &counts.by_standing {
            let is_known = matches!(standing, FileStanding::Examined | FileStanding::Excluded);
            self.unknown.extend((!is_known).then(|| format!("{count} of {total} files are {standing}")));
        }
        counts
    }

    fn open_notes(&mut self, path: &str) -> Result<()> {
        let count = self.base.store().open_notes_under(path)?;
        self.unknown.extend((count > 0).then(|| {
            format!("field notes that nobody has followed up: {count} (`get_survey` with the kind `notes`)")
        }));
        Ok(())
    }

    fn finish(mut self, subject: Subject) -> Result<Coverage> {
        let (store, active) = (self.base.store(), Filter { state: Some("active"), ..Filter::default() });
        let (concerns, owner_count) = (store.survey_ids(Kind::Concern, active)?.len(), self.owners.len());
        let mut owners: Vec<Owner> = self.owners.into_values().collect();
        owners.sort_by_key(|owner| owner.status.rung());
        owners.truncate(OWNERS_NAMED);
        for Owner { subsystem_id: id, .. } in &owners {
            let open = store.unanswered_concerns(id)?;
            self.unknown
                .extend((open > 0).then(|| format!("{id} has no verdict on {open} of {concerns} concerns")));
        }
        let authority_ceiling = owners.first().map(|owner| owner.status);
        let is_code = !matches!(subject, Subject::Term { .. });
        let (standing, authority) = is_code.then(|| FileStanding::joint(&self.standings)).unzip();
        let limits = [
            authority.map(FileStanding::cannot_justify),
            authority_ceiling.map(SubsystemStatus::cannot_justify),
        ];
        let cannot_justify = limits.into_iter().flatten().collect();
        let unknown = self.unknown;
        Ok(Coverage {
            subject,
            standing,
            authority,
            authority_ceiling,
            cannot_justify,
            owners,
            owner_count,
            unknown,
        })
    }
}
