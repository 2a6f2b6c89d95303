//! Listing a base's log and record files.

use std::fs::{self, DirEntry};
use std::sync::{Mutex, mpsc};

use super::Base;
use super::disk::{if_found, signature};
use super::scan::role;
use crate::model::{IoContext, Result};

/// How many entries of a folder are held at once. A full batch is worth a second thread.
const BATCH: usize = 512;

/// The files of one folder, each with its path from the base's folder.
type Files<'a> = dyn Iterator<Item = Result<(String, DirEntry)>> + 'a;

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

    /// The name and signature of every file.
    pub(super) fn signed_files(&self) -> Result<Vec<(String, i64)>> {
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
                return Ok(role(&name).is_some().then_some((name, entry)));
            }
            name.push('/');
            let may_hold_ours = role(&format!("{name}x.md")).or(role(&format!("{name}x.jsonl"))).is_some();
            folders.extend(may_hold_ours.then_some(name));
            Ok(None)
        };
        visit(&mut entries.filter_map(|entry| {
            entry.and_then(|entry| file(entry, &mut folders)).context("list", &path).transpose()
        }))?;
        folders.iter().try_for_each(|folder| self.walk(folder, visit))
    }
}

/// One thread reads the folder while another asks for the signatures; at the end both ask.
fn sign(files: &mut Files, signed: &mut Vec<(String, i64)>) -> Result<()> {
    let (sender, receiver) = mpsc::channel::<Vec<(String, DirEntry)>>();
    let receiver = Mutex::new(receiver);
    let sign_queued = || {
        let one = |(name, entry): (String, DirEntry)| {
            let signature = signature(&name, &entry.metadata().ok()?);
            Some((name, signature))
        };
        std::iter::from_fn(|| receiver.lock().ok()?.recv().ok()).flatten().filter_map(one).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let (sender, mut helper, mut batch) = (sender, None, Vec::new());
        for file in files {
            batch.push(file?);
            if batch.len() == BATCH {
                helper = helper.or_else(|| std::thread::Builder::new().spawn_scoped(scope, sign_queued).ok());
                let _ = sender.send(std::mem::take(&mut batch));
            }
        }
        let _ = sender.send(batch);
        drop(sender);
        signed.append(&mut sign_queued());
        signed.extend(helper.and_then(|helper| helper.join().ok()).into_iter().flatten());
        Ok(())
    })
}
