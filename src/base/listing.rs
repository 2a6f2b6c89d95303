//! Listing a base's log and record files.

use std::fs::{self, DirEntry};
use std::sync::mpsc;
use std::sync::mpsc::TrySendError::{Disconnected, Full};
use std::{mem, thread};

use super::Base;
use super::disk::{if_found, signature};
use super::scan::watched_role;
use crate::model::{IoContext, Result, ids};

/// How many entries of a folder are held at once. A full batch is worth a second thread.
const BATCH: usize = 256;

/// The files of one folder, each with its path from the base's folder.
type Files<'a> = dyn Iterator<Item = Result<(String, DirEntry)>> + 'a;

/// A file in sixteen bytes, because every call of the command line holds this for all of them.
pub struct Signed {
    /// The fingerprint of its name.
    pub name: i64,
    pub signature: i64,
}

impl Base {
    /// Visits the name of every file, and keeps none.
    pub(super) fn each_file(&self, mut visit: impl FnMut(String) -> Result<()>) -> Result<()> {
        self.walk("", &mut |files| {
            for file in files {
                visit(file?.0)?;
            }
            Ok(())
        })
    }

    pub(super) fn signed_files(&self) -> Result<Vec<Signed>> {
        let mut signed = Vec::new();
        self.walk("", &mut |files| sign(files, &mut signed))?;
        Ok(signed)
    }

    /// Visits the folder `prefix`, which is empty or ends in `/`, and those below it. Each is watched first.
    fn walk(&self, prefix: &str, visit: &mut dyn FnMut(&mut Files) -> Result<()>) -> Result<()> {
        let (path, mut folders) = (self.dir().join(prefix), Vec::new());
        self.watch.borrow_mut().add(&path, prefix);
        let Some(entries) = if_found(fs::read_dir(&path)).context("list", &path)? else { return Ok(()) };
        let file = |entry: DirEntry, folders: &mut Vec<String>| {
            let Ok(mut name) = entry.file_name().into_string() else { return Ok(None) };
            name.insert_str(0, prefix);
            if !entry.file_type()?.is_dir() {
                return Ok(watched_role(&name).is_some().then_some((name, entry)));
            }
            name.push('/');
            let may_hold_ours =
                watched_role(&format!("{name}x.md")).or(watched_role(&format!("{name}x.jsonl"))).is_some();
            folders.extend(may_hold_ours.then_some(name));
            Ok(None)
        };
        visit(&mut entries.filter_map(|entry| {
            entry.and_then(|entry| file(entry, &mut folders)).context("list", &path).transpose()
        }))?;
        folders.iter().try_for_each(|folder| self.walk(folder, visit))
    }
}

/// One thread reads the folder while another asks for the signatures. When that one lags, both ask.
fn sign(files: &mut Files, signed: &mut Vec<Signed>) -> Result<()> {
    let sign_one = |(name, entry): (String, DirEntry)| {
        let signature = signature(&name, &entry.metadata().ok()?);
        Some(Signed { name: ids::fingerprint(name.as_bytes()), signature })
    };
    thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel::<Vec<_>>(1);
        let mut help = Some(move || batches.into_iter().flatten().filter_map(sign_one).collect::<Vec<_>>());
        let (mut helper, mut batch) = (None, Vec::new());
        for file in files {
            batch.push(file?);
            if batch.len() == BATCH {
                helper = helper.or_else(|| thread::Builder::new().spawn_scoped(scope, help.take()?).ok());
                if let Err(Full(batch) | Disconnected(batch)) = sender.try_send(mem::take(&mut batch)) {
                    signed.extend(batch.into_iter().filter_map(sign_one));
                }
            }
        }
        drop(sender);
        signed.extend(batch.into_iter().filter_map(sign_one));
        signed.extend(helper.and_then(|helper| helper.join().ok()).into_iter().flatten());
        Ok(())
    })
}
