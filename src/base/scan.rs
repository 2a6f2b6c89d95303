//! Noticing which of a base's files have changed, as git does: by their signatures.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry};
use std::path::Path;

use super::disk::{if_found, signature};
use super::watch::Changes;
use super::{Base, LogLayout};
use crate::model::record::NO_DECISION;
use crate::model::{IoContext, Result, ids};

pub const LOG: &str = "log.jsonl";
/// The folder of the segments layout.
pub const SEGMENTS: &str = "log";

/// How many entries of a folder are held at once. A full batch is worth a second thread.
const BATCH: usize = 512;

/// What a file of the base is to us, by its path from the base's folder.
pub enum Role<'a> {
    Log,
    Record(&'a str),
}

pub fn role(name: &str) -> Option<Role<'_>> {
    let segment = name.strip_prefix(SEGMENTS).and_then(|rest| rest.strip_prefix('/'));
    if name == LOG || segment.is_some_and(|file| file.ends_with(".jsonl") && !file.contains('/')) {
        return Some(Role::Log);
    }
    name.strip_suffix(".md").filter(|id| ids::is_record_id(id)).map(Role::Record)
}

/// Files that may no longer be as they were taken in.
#[derive(Default)]
pub struct Suspects {
    /// Paths from the base's folder.
    pub logs: BTreeSet<String>,
    /// Ids.
    pub records: BTreeSet<String>,
}

impl Suspects {
    pub fn is_empty(&self) -> bool {
        self.logs.is_empty() && self.records.is_empty()
    }

    fn add(&mut self, name: &str) {
        match role(name) {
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
        let mut suspects = match changes {
            Changes::Only(names) if digest.is_some() => self.suspects_among(names)?,
            _ => self.suspects_among_all(digest)?,
        };
        suspects.records.extend(self.store.files_to_recheck()?);
        Ok(suspects)
    }

    /// Whether the file `name` is as the store has it.
    pub(super) fn is_as_known(&self, name: &str) -> Result<bool> {
        let known = match role(name) {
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

    fn suspects_among_all(&self, digest: Option<i64>) -> Result<Suspects> {
        let mut files = Vec::new();
        self.watch.borrow_mut().restart(self.dir());
        self.list("", &mut files)?;
        if self.is_untracked_record(NO_DECISION) {
            files.retain(|(name, _)| name.strip_suffix(".md") != Some(NO_DECISION));
        }
        let mut suspects = Suspects::default();
        if digest == Some(files.iter().fold(0, |all, (_, signature)| all ^ signature)) {
            return Ok(suspects);
        }
        let (mut logs, mut records) = match digest {
            Some(_) => (self.store.log_signatures()?, self.store.file_signatures()?),
            None => Default::default(),
        };
        for (name, signature) in files {
            if records.remove(&signature).or_else(|| logs.remove(&signature)).is_none() {
                suspects.add(&name);
            }
        }
        suspects.logs.extend(logs.into_values());
        suspects.records.extend(records.into_values());
        Ok(suspects)
    }

    /// Adds the name and signature of each log and record file at or below `prefix`, which is empty
    /// or ends in `/`.
    fn list(&self, prefix: &str, files: &mut Vec<(String, i64)>) -> Result<()> {
        let path = self.dir().join(prefix);
        self.watch.borrow_mut().add(&path, prefix);
        let mut folders = Vec::new();
        list_folder(&path, prefix, files, &mut folders).context("list", &path)?;
        folders.iter().try_for_each(|folder| self.list(folder, files))
    }
}

/// One thread reads the folder while another asks for the signatures; at the end both ask.
fn list_folder(
    path: &Path,
    prefix: &str,
    files: &mut Vec<(String, i64)>,
    folders: &mut Vec<String>,
) -> std::io::Result<()> {
    let Some(entries) = if_found(fs::read_dir(path))? else { return Ok(()) };
    let (sender, receiver) = std::sync::mpsc::channel::<Vec<(String, DirEntry)>>();
    let receiver = std::sync::Mutex::new(receiver);
    let sign = || {
        let next = || receiver.lock().ok()?.recv().ok();
        let signed =
            |(name, entry): (String, DirEntry)| Some((signature(&name, &entry.metadata().ok()?), name));
        std::iter::from_fn(next)
            .flatten()
            .filter_map(signed)
            .map(|(signature, name)| (name, signature))
            .collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let (sender, mut helper, mut batch) = (sender, None, Vec::new());
        for entry in entries {
            let entry = entry?;
            let Ok(mut name) = entry.file_name().into_string() else { continue };
            name.insert_str(0, prefix);
            if entry.file_type()?.is_dir() {
                name.push('/');
                let may_hold_ours =
                    role(&format!("{name}x.md")).or(role(&format!("{name}x.jsonl"))).is_some();
                folders.extend(may_hold_ours.then_some(name));
            } else if role(&name).is_some() {
                batch.push((name, entry));
            }
            if batch.len() == BATCH {
                helper = helper.or_else(|| std::thread::Builder::new().spawn_scoped(scope, sign).ok());
                let _ = sender.send(std::mem::take(&mut batch));
            }
        }
        let _ = sender.send(batch);
        drop(sender);
        files.append(&mut sign());
        files.extend(helper.and_then(|helper| helper.join().ok()).into_iter().flatten());
        Ok(())
    })
}
