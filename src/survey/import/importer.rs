//! The state of one import: the ids that it has given, the changes that wait, and its counts.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::str::FromStr;

use super::Source;
use super::report::{Count, Lowered, Remark, SurveyImported};
use crate::base::Tx;
use crate::format::amanuensis::{self as rows, Survey, Table, is_commit_id};
use crate::model::entities::{CitedEvidence, Evidence, Provenance, Subsystem};
use crate::model::{Change, Edit, EntityType, Error, Id, Key, Kind, Operation, Result, ids, time};
use crate::survey::write::SurveyWrite;

/// Who is said to have recorded all that is imported.
pub const AUTHOR: &str = "amanuensis";

/// The tables of which each row becomes one entity.
const COUNTED: [(Kind, &str); 12] = [
    (Kind::Subsystem, rows::Subsystem::NAME),
    (Kind::File, rows::File::NAME),
    (Kind::Evidence, rows::Evidence::NAME),
    (Kind::Claim, rows::Claim::NAME),
    (Kind::Finding, rows::Finding::NAME),
    (Kind::Concern, rows::Concern::NAME),
    (Kind::Disposition, rows::Disposition::NAME),
    (Kind::Seam, rows::Seam::NAME),
    (Kind::Term, rows::Term::NAME),
    (Kind::Note, rows::Note::NAME),
    (Kind::Contradiction, rows::Contradiction::NAME),
    (Kind::Carried, rows::Carried::NAME),
];

pub struct Importer<'a> {
    pub tx: &'a Tx<'a>,
    pub source: &'a Source,
    pub survey: &'a Survey,
    pub report: SurveyImported,
    /// By their ids in the source.
    pub subsystems: HashMap<String, Id<Subsystem>>,
    /// By the ids of their rows. A row with several ranges gives one for each.
    pub evidence: HashMap<&'a str, Vec<CitedEvidence>>,
    /// All the evidence that this run creates.
    new_evidence: HashMap<Id<Evidence>, CitedEvidence>,
    waiting: Vec<Change>,
    created: HashSet<Key>,
    /// The same, with their ids in lower case.
    created_in_any_case: HashSet<Key>,
    /// The entity of each row, and whether this run creates it.
    counted: Vec<(Key, bool)>,
    commits: HashMap<String, Option<String>>,
}

impl<'a> Importer<'a> {
    pub fn new(tx: &'a Tx<'a>, source: &'a Source) -> Self {
        let (
            report,
            subsystems,
            evidence,
            new_evidence,
            waiting,
            created,
            created_in_any_case,
            counted,
            commits,
        ) = Default::default();
        let survey = &source.survey;
        Self {
            tx,
            source,
            survey,
            report,
            subsystems,
            evidence,
            new_evidence,
            waiting,
            created,
            created_in_any_case,
            counted,
            commits,
        }
    }

    /// Whether the entity is still to be created, which the caller then does.
    pub fn is_new<E: EntityType>(&mut self, id: &Id<E>) -> Result<bool> {
        let is_new = self.tx.store().stored_bytes(&id.key())? == 0 && self.created.insert(id.key());
        self.created_in_any_case.extend(is_new.then(|| Key::new(E::KIND, id.to_lowercase())));
        Ok(is_new)
    }

    /// As [`Importer::is_new`], for the entity that one row of the source becomes.
    pub fn count<E: EntityType>(&mut self, id: &Id<E>) -> Result<bool> {
        let is_new = self.is_new(id)?;
        self.counted.push((id.key(), is_new));
        Ok(is_new)
    }

    /// An id that is the same whenever this store is imported.
    pub fn derived_id<E>(&self, prefix: &str, name: &str) -> Id<E> {
        Id::new(ids::derived_id(prefix, &format!("{}\n{name}", self.survey.generation)))
    }

    /// The source's own id, unless it cannot be one here or names something else. `is_same` tells whether
    /// the entity that has it is this very one.
    pub fn free_id<E: EntityType>(
        &mut self,
        wanted: &str,
        is_same: impl FnOnce(&E) -> bool,
    ) -> Result<Id<E>> {
        let (store, id) = (self.tx.store(), Id::<E>::new(wanted));
        let is_free = match store.get(&id)? {
            Some(holder) => is_same(&holder),
            None if E::KIND == Kind::Claim => true,
            // The id names a file, perhaps on a disk that ignores letter case.
            None => {
                E::KIND.allows_id(wanted)
                    && store.id_in_any_case(E::KIND, wanted)?.is_none()
                    && !self.created_in_any_case.contains(&Key::new(E::KIND, wanted.to_lowercase()))
            }
        };
        if is_free {
            return Ok(id);
        }
        let slug: String = ids::slugify(wanted).chars().take(60).collect();
        let other = self.derived_id::<E>(if slug.is_empty() { E::KIND.as_str() } else { &slug }, wanted);
        if store.get(&other)?.is_none() {
            self.remark(
                &other,
                format!("its id in the source, {wanted:?}, is taken here or cannot name a file"),
            );
        }
        Ok(other)
    }

    /// The ids of the evidence that these rows became.
    pub fn evidence_ids<'r>(&self, rows: impl IntoIterator<Item = &'r String>) -> Vec<Id<Evidence>> {
        let found = rows.into_iter().filter_map(|row| self.evidence.get(row.as_str()));
        found.flatten().map(|evidence| evidence.id.clone()).collect()
    }

    pub fn remember_evidence(&mut self, evidence: &CitedEvidence) {
        self.new_evidence.insert(evidence.id.clone(), evidence.clone());
    }

    /// Evidence that this run or an earlier one has made.
    pub fn known_evidence(&self, id: &Id<Evidence>) -> Result<Option<CitedEvidence>> {
        match self.new_evidence.get(id) {
            Some(evidence) => Ok(Some(evidence.clone())),
            None => Ok(self.tx.store().cited_evidence([id])?.pop()),
        }
    }

    /// The full id of a commit that this clone has.
    pub fn commit(&mut self, sha: Option<&str>) -> Result<Option<String>> {
        let Some((git, sha)) = self.tx.workspace().git().zip(sha.filter(|sha| is_commit_id(sha))) else {
            return Ok(None);
        };
        if !self.commits.contains_key(sha) {
            self.commits.insert(sha.to_owned(), git.find_commit(sha)?);
        }
        Ok(self.commits[sha].clone())
    }

    /// A word of the vocabulary. One that Fieldbook lacks is left out, with a remark.
    pub fn word<T: FromStr<Err = Error>, E: EntityType>(
        &mut self,
        id: &Id<E>,
        text: &Option<String>,
    ) -> Option<T> {
        text.as_ref()?.parse().map_err(|error: Error| self.remark(id, error.message())).ok()
    }

    pub fn remark<E: EntityType>(&mut self, id: &Id<E>, reason: impl Into<String>) {
        self.report.remarks.push(Remark { kind: E::KIND, id: id.to_string(), reason: reason.into() });
    }

    pub fn lower<E: EntityType>(
        &mut self,
        id: &Id<E>,
        from: impl Display,
        to: impl Display,
        reason: impl Into<String>,
    ) {
        let (from, to) = (from.to_string(), to.to_string());
        self.report.lowered.push(Lowered {
            kind: E::KIND,
            id: id.to_string(),
            from,
            to,
            reason: reason.into(),
        });
    }

    pub fn push<E>(&mut self, edit: Edit<E>) {
        self.waiting.push(edit.without_removals().into());
    }

    /// Records the waiting changes, so that the store shows them.
    pub fn flush(&mut self) -> Result<()> {
        let note = format!("from the Amanuensis store {}", self.survey.generation);
        SurveyWrite::open(self.tx, None)?.record_many(
            Operation::Import,
            std::mem::take(&mut self.waiting),
            &note,
        )
    }

    /// Counts what the base now holds against the source. If they differ, nothing is written.
    pub fn finish(mut self) -> Result<SurveyImported> {
        self.flush()?;
        for (kind, table) in COUNTED {
            let in_source = self.survey.rows_read.get(table).copied().unwrap_or(0);
            let unreadable = self.survey.unreadable.iter().filter(|row| row.table == table).count();
            let mut count = Count { kind, in_source, imported: 0, already_here: 0, unreadable };
            for (key, is_new) in self.counted.iter().filter(|(key, _)| key.kind == kind) {
                let is_stored = self.tx.store().stored_bytes(key)? > 0;
                *(if *is_new { &mut count.imported } else { &mut count.already_here }) +=
                    usize::from(is_stored);
            }
            let accounted = count.imported + count.already_here + unreadable;
            if accounted != in_source {
                return Err(Error::internal(format!(
                    "{table} has {in_source} rows, and the import accounts for {accounted}"
                )));
            }
            self.report.counts.push(count);
        }
        self.report.unreadable.clone_from(&self.survey.unreadable);
        self.report.not_imported.clone_from(&self.survey.rows_not_read);
        Ok(self.report)
    }
}

/// A time of the source, which is UTC without an offset, as the log writes it.
pub fn time_of(text: &Option<String>) -> Option<String> {
    text.as_deref().and_then(time::parse).map(time::format)
}

pub fn provenance(at: &Option<String>, ref_sha: &Option<String>) -> Provenance {
    Provenance { at: time_of(at), by: Some(AUTHOR.to_owned()), session_id: None, ref_sha: ref_sha.clone() }
}

/// Whether an entity that is here came from the row that was written `at`.
pub fn is_from_row(recorded: &Provenance, at: &Option<String>) -> bool {
    recorded.by.as_deref() == Some(AUTHOR) && recorded.at == time_of(at)
}

/// The texts that are there, as the paragraphs of one.
pub fn paragraphs(texts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(texts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}
