//! Listing a base's log and record files.

use std::cell::RefCell;
use std::fs::{self, DirEntry};
use std::path::Path;

use super::disk::if_found;
use super::names::watched_role;
use super::watch::Watch;
use crate::model::{IoContext, Result, ids};
use crate::platform::parallel;
use crate::platform::paths::portable;
use crate::platform::stamp::signature;

/// The files of one folder, each with its path from the base's folder.
type Files<'a> = dyn Iterator<Item = Result<(String, DirEntry)>> + Send + 'a;

/// A file in sixteen bytes, because every call of the command line holds this for all of them.
pub struct FileSignature {
    /// The fingerprint of its name.
    pub name: i64,
    pub signature: i64,
}

/// Visits the name of every file, and keeps none.
pub fn each_file(
    dir: &Path,
    watch: &RefCell<Watch>,
    mut visit: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    walk(dir, watch, "", &mut |files| {
        for file in files {
            visit(file?.0)?;
        }
        Ok(())
    })
}

pub fn file_signatures(dir: &Path, watch: &RefCell<Watch>) -> Result<Vec<FileSignature>> {
    let mut signed = Vec::new();
    let sign = |(name, entry): (String, DirEntry)| {
        let signature = signature(&name, &entry.metadata().ok()?);
        Some(FileSignature { name: ids::fingerprint(name.as_bytes()), signature })
    };
    walk(dir, watch, "", &mut |files| {
        let mut failure = None;
        let listed = files.map_while(|file| file.map_err(|error| failure = Some(error)).ok());
        signed.append(&mut parallel::filter_map(listed, sign));
        failure.map_or(Ok(()), Err)
    })?;
    Ok(signed)
}

/// Visits the folder `prefix`, which is empty or ends in `/`, and those below it. Each is watched first.
fn walk(
    dir: &Path,
    watch: &RefCell<Watch>,
    prefix: &str,
    visit: &mut dyn FnMut(&mut Files) -> Result<()>,
) -> Result<()> {
    let (path, mut folders) = (dir.join(prefix), Vec::new());
    watch.borrow_mut().add(&path, prefix);
    let Some(entries) = if_found(fs::read_dir(&path)).context("list", &path)? else { return Ok(()) };
    let file = |entry: DirEntry, folders: &mut Vec<String>| {
        let Ok(mut name) = entry.file_name().into_string().map(portable) else { return Ok(None) };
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
    folders.iter().try_for_each(|folder| walk(dir, watch, folder, visit))
}
