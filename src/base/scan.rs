//! Noticing which of a base's files have changed, as git does: by their signatures.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::folder::Folder;
use super::listing::{each_file, file_signatures};
use super::names::{LOG, Role, file_name, role, watched_role};
use super::watch::{Changes, Watch};
use crate::model::record::NO_DECISION;
use crate::model::{Result, fault, ids};
use crate::platform::stamp::signature;
use crate::store::Store;

/// Files that may no longer be as they were taken in.
#[derive(Default)]
pub struct ChangedFiles {
    /// Paths from the base's folder.
    pub logs: BTreeSet<String>,
    /// Ids.
    pub records: BTreeSet<String>,
    /// If not 0, every record file may have changed, and there are about this many.
    pub unnamed_records: usize,
}

impl ChangedFiles {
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

/// Whether the file `name` is as the store has it.
pub fn is_as_known(base: &Folder, store: &Store, name: &str) -> Result<bool> {
    let known = match watched_role(name) {
        Some(Role::Log) => store.log_file(name)?.map(|(_, signature)| signature),
        Some(Role::Record(id)) if !base.is_untracked_record(id) => {
            store.known_file(id)?.map(|file| file.signature)
        }
        _ => return Ok(true),
    };
    let about = base.dir().join(name).symlink_metadata().ok().filter(|about| !about.is_dir());
    Ok(known == about.map(|about| signature(name, &about)))
}

/// The records of the log that should have a file and have none, by id.
pub fn records_missing_files(base: &Folder, store: &Store) -> Result<Vec<String>> {
    let mut missing = store.records_without_file()?;
    missing.retain(|id| !base.is_untracked_record(id));
    Ok(missing)
}

/// A scan for the files that differ from what the store has taken in.
pub struct Scan<'a> {
    pub folder: &'a Folder,
    pub store: &'a Store,
    pub watch: &'a RefCell<Watch>,
}

impl Scan<'_> {
    /// `digest` is that of the files as the store has them; `None` if it has none.
    pub fn changed_files(&self, digest: Option<i64>) -> Result<ChangedFiles> {
        let changes = self.watch.borrow_mut().changes();
        let mut changed_files = match (digest, changes) {
            (None, _) => self.everything()?,
            (Some(_), Changes::Only(names)) => self.changed_among(names)?,
            (Some(digest), Changes::Unknown) => self.changed_among_all(digest)?,
        };
        changed_files.records.extend(self.store.files_to_recheck()?);
        Ok(changed_files)
    }

    /// Looks at every file if that is due, so that the next call need not, and says how long it is until
    /// the next scan. A change is left for that call to take in: between calls nothing is locked or
    /// written, since the folder may be on its way out.
    pub fn look_ahead(&self) -> Option<Duration> {
        if self.watch.borrow().next_scan()?.is_zero() {
            let digest = fault::point("watch:look").ok().and_then(|()| self.store.files_digest().ok()?);
            if !digest.is_some_and(|digest| self.changed_among_all(digest).is_ok_and(|all| all.is_empty())) {
                self.watch.borrow_mut().forget_scan();
            }
        }
        self.watch.borrow().next_scan()
    }

    fn changed_among(&self, mut names: BTreeSet<String>) -> Result<ChangedFiles> {
        names.insert(LOG.to_owned());
        let mut changed_files = ChangedFiles::default();
        for name in names {
            if !is_as_known(self.folder, self.store, &name)? {
                changed_files.add(&name);
            }
        }
        Ok(changed_files)
    }

    /// For a store that knows no file. It keeps no record's name, so that a rebuild's memory does not grow.
    fn everything(&self) -> Result<ChangedFiles> {
        let mut changed_files = ChangedFiles::default();
        self.watch.borrow_mut().restart(self.folder.dir());
        each_file(self.folder.dir(), self.watch, |name| {
            match role(&name) {
                Some(Role::Record(_)) => changed_files.unnamed_records += 1,
                _ => changed_files.add(&name),
            }
            Ok(())
        })?;
        Ok(changed_files)
    }

    fn changed_among_all(&self, digest: i64) -> Result<ChangedFiles> {
        self.watch.borrow_mut().restart(self.folder.dir());
        let mut files = file_signatures(self.folder.dir(), self.watch)?;
        self.watch.borrow_mut().end_scan();
        if self.folder.is_untracked_record(NO_DECISION) {
            let untracked = ids::fingerprint(file_name(NO_DECISION).as_bytes());
            files.retain(|file| file.name != untracked);
        }
        let mut changed_files = ChangedFiles::default();
        if digest == files.iter().fold(0, |all, file| all ^ file.signature) {
            return Ok(changed_files);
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
            each_file(self.folder.dir(), self.watch, |name| {
                if changed.contains(&ids::fingerprint(name.as_bytes())) {
                    changed_files.add(&name);
                }
                Ok(())
            })?;
        }
        changed_files.logs.extend(logs.into_values());
        changed_files.records.extend(records.into_values());
        Ok(changed_files)
    }
}
