//! Noticing which of a base's files have changed, as git does: by their signatures.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::ownership::is_log_copy;
use super::record_files::file_name;
use super::watch::Changes;
use super::{Base, LogLayout};
use crate::model::record::NO_DECISION;
use crate::model::{Result, fault, ids};
use crate::platform::stamp::signature;

pub const LOG: &str = "log.jsonl";
/// The folder of the segments layout.
pub const SEGMENTS: &str = "log";

/// What a file of the base is to us, by its path from the base's folder.
pub enum Role<'a> {
    Log,
    Record(&'a str),
}

pub fn role(name: &str) -> Option<Role<'_>> {
    let segment = name.strip_prefix(SEGMENTS).and_then(|rest| rest.strip_prefix('/'));
    if name == LOG
        || segment
            .is_some_and(|file| file.ends_with(".jsonl") && !file.contains('/') && !file.starts_with('.'))
    {
        return (!is_log_copy(name)).then_some(Role::Log);
    }
    name.strip_suffix(".md").filter(|id| ids::is_record_id(id)).map(Role::Record)
}

/// As [`role`], where a copy of the log counts too: it is read, so that it can be reported.
pub(super) fn watched_role(name: &str) -> Option<Role<'_>> {
    role(name).or_else(|| is_log_copy(name).then_some(Role::Log))
}

/// Files that may no longer be as they were taken in.
#[derive(Default)]
pub struct Suspects {
    /// Paths from the base's folder.
    pub logs: BTreeSet<String>,
    /// Ids.
    pub records: BTreeSet<String>,
    /// If not 0, every record file is a suspect, and there are about this many.
    pub unnamed_records: usize,
}

impl Suspects {
    pub fn is_empty(&self) -> bool {
        self.logs.is_empty() && self.records.is_empty() && self.unnamed_records == 0
    }

    fn add(&mut self, name: &str) {
        match watched_role(name) {
            Some(Role::Log) => drop(self.logs.insert(name.to_owned())),
            Some(Role::Record(id)) => drop(self.records.insert(id.to_owned())),
            None => {}
        }
    }
}

impl Base {
    /// `digest` is that of the files as the store has them; `None` if it has none.
    pub(super) fn suspects(&self, digest: Option<i64>) -> Result<Suspects> {
        let changes = self.watch.borrow_mut().changes();
        let mut suspects = match (digest, changes) {
            (None, _) => self.suspect_everything()?,
            (Some(_), Changes::Only(names)) => self.suspects_among(names)?,
            (Some(digest), Changes::Unknown) => self.suspects_among_all(digest)?,
        };
        suspects.records.extend(self.store.files_to_recheck()?);
        Ok(suspects)
    }

    /// Looks at every file if that is due, so that the next call need not, and says how long it is until
    /// the next look. A change is left for that call to take in: between calls nothing is locked or
    /// written, since the folder may be on its way out.
    pub fn look_ahead(&self) -> Option<Duration> {
        if self.watch.borrow().next_look()?.is_zero() {
            let digest = fault::point("watch:look").ok().and_then(|()| self.store.files_digest().ok()?);
            if !digest.is_some_and(|digest| self.suspects_among_all(digest).is_ok_and(|all| all.is_empty())) {
                self.watch.borrow_mut().lose_track();
            }
        }
        self.watch.borrow().next_look()
    }

    /// Whether the file `name` is as the store has it.
    pub(super) fn is_as_known(&self, name: &str) -> Result<bool> {
        let known = match watched_role(name) {
            Some(Role::Log) => self.store.log_file(name)?.map(|(_, signature)| signature),
            Some(Role::Record(id)) if !self.is_untracked_record(id) => {
                self.store.known_file(id)?.map(|file| file.signature)
            }
            _ => return Ok(true),
        };
        let about = self.dir().join(name).symlink_metadata().ok().filter(|about| !about.is_dir());
        Ok(known == about.map(|about| signature(name, &about)))
    }

    /// Whether git ignores this record's file, which then outlives a branch switch and proves nothing.
    pub(super) fn is_untracked_record(&self, id: &str) -> bool {
        id == NO_DECISION && LogLayout::of(self.dir()) == LogLayout::Segments
    }

    /// The records of the log that should have a file and have none, by id.
    pub fn records_missing_files(&self) -> Result<Vec<String>> {
        let mut missing = self.store.records_without_file()?;
        missing.retain(|id| !self.is_untracked_record(id));
        Ok(missing)
    }

    fn suspects_among(&self, mut names: BTreeSet<String>) -> Result<Suspects> {
        names.insert(LOG.to_owned());
        let mut suspects = Suspects::default();
        for name in names {
            if !self.is_as_known(&name)? {
                suspects.add(&name);
            }
        }
        Ok(suspects)
    }

    /// For a store that knows no file. It keeps no record's name, so that a rebuild's memory does not grow.
    fn suspect_everything(&self) -> Result<Suspects> {
        let mut suspects = Suspects::default();
        self.watch.borrow_mut().restart(self.dir());
        self.each_file(|name| {
            match role(&name) {
                Some(Role::Record(_)) => suspects.unnamed_records += 1,
                _ => suspects.add(&name),
            }
            Ok(())
        })?;
        Ok(suspects)
    }

    fn suspects_among_all(&self, digest: i64) -> Result<Suspects> {
        self.watch.borrow_mut().restart(self.dir());
        let mut files = self.signed_files()?;
        self.watch.borrow_mut().end_look();
        if self.is_untracked_record(NO_DECISION) {
            let untracked = ids::fingerprint(file_name(NO_DECISION).as_bytes());
            files.retain(|file| file.name != untracked);
        }
        let mut suspects = Suspects::default();
        if digest == files.iter().fold(0, |all, file| all ^ file.signature) {
            return Ok(suspects);
        }
        let (mut logs, mut records) = (self.store.log_signatures()?, self.store.file_signatures()?);
        files.retain(|file| {
            records.remove(&file.signature).or_else(|| logs.remove(&file.signature)).is_none()
        });
        let mut changed: HashSet<i64> = files.iter().map(|file| file.name).collect();
        records.values().map(|id| file_name(id)).chain(logs.values().cloned()).for_each(|name| {
            changed.remove(&ids::fingerprint(name.as_bytes()));
        });
        // Only a new file has a name that the store cannot give.
        if !changed.is_empty() {
            self.each_file(|name| {
                if changed.contains(&ids::fingerprint(name.as_bytes())) {
                    suspects.add(&name);
                }
                Ok(())
            })?;
        }
        suspects.logs.extend(logs.into_values());
        suspects.records.extend(records.into_values());
        Ok(suspects)
    }
}
