//! `sync`: working copies become events, and the text is written from the database.

use std::collections::BTreeSet;
use std::fs;

use schemars::JsonSchema;
use serde::Serialize;

use super::baselines::take_missing_baselines;
use super::git_rules::{ensure_attributes, ensure_line_ends, ensure_log_is_not_ignored};
use super::names::{FINDINGS, INDEX, SURVEY, finding_path};
use super::open::Base;
use super::record_files::Rewritten;
use super::writer::Writer;
use super::{disk, pages};
use crate::format::index_page;
use crate::format::pages::is_same_page;
use crate::model::record::FileState;
use crate::model::{IoContext, Kind, Result, fault};
use crate::platform::paths::PortablePath;
use crate::store::Checkpointed;

/// What a sync did.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Synced {
    /// Working copies that became events.
    pub adopted: usize,
    /// Files that were written or removed.
    pub written: usize,
    /// Files whose earlier text is now under `.local/saved/`.
    pub saved: usize,
}

/// Turns working copies into events, takes missing baselines, checkpoints, and exports. The lock is free
/// again afterwards.
pub fn sync(writer: &Writer) -> Result<(Synced, Checkpointed)> {
    let Base { folder, store, watch, .. } = &*writer.base;
    // What follows may be committed, so an edit that is newer than the last scan must not be missed.
    if watch.borrow().is_polling() {
        writer.base.forget_scan();
    }
    let _lock = writer.lock()?;
    let adopted = writer.write_locked(|tx| {
        let mut working = store.unclean_files()?;
        working.retain(|(_, state, _)| *state == FileState::Working);
        for (done, (id, ..)) in working.iter().enumerate() {
            writer.request.progress("Adopting working copies", done as u64, working.len() as u64);
            tx.adopt(id)?;
        }
        Ok(working.len())
    })?;
    writer.base.catch_up(&writer.request)?;
    writer.write_locked(take_missing_baselines)?;
    writer.base.catch_up(&writer.request)?;
    fault::point("sync:checkpoint").context("checkpoint", &folder.location().database())?;
    let checkpoint = store.checkpoint()?;
    let exported = export(writer, &checkpoint);
    writer.request.progress("", 0, 0);
    Ok((Synced { adopted, ..exported? }, checkpoint))
}

/// Every visible event is in the log already: that is what makes it visible.
fn export(writer: &Writer, _checkpoint: &Checkpointed) -> Result<Synced> {
    let Base { folder, store, .. } = &*writer.base;
    let step = |name| fault::point(name).context("export", folder.dir());
    let request = &writer.request;
    let mended = [
        ensure_attributes(folder, request) | ensure_line_ends(folder, request),
        ensure_log_is_not_ignored(folder, request),
    ];
    let mut synced = Synced { written: mended.into_iter().map(usize::from).sum(), ..Synced::default() };
    step("export:records")?;
    export_records(writer, &mut synced)?;
    [FINDINGS, SURVEY].iter().try_for_each(|name| disk::refuse_link(&folder.dir().join(name)))?;
    step("export:findings")?;
    export_findings(writer, &mut synced)?;
    step("export:pages")?;
    synced.written += usize::from(export_index(writer, &pages::index_text(store)?)?) + export_survey(writer)?;
    Ok(synced)
}

fn export_records(writer: &Writer, synced: &mut Synced) -> Result<()> {
    let store = &writer.base.store;
    let mut ids: BTreeSet<String> = store.records_without_file()?.into_iter().collect();
    ids.extend(store.unserved_files()?.into_iter().map(|(id, ..)| id));
    if ids.is_empty() {
        return Ok(());
    }
    let (transaction, mut batch) = (store.begin()?, store.batch());
    for (done, id) in ids.iter().enumerate() {
        writer.request.progress("Writing records", done as u64, ids.len() as u64);
        let rewritten = writer.record_files().rewrite_record_file(&mut batch, id);
        let rewritten = rewritten.inspect_err(|_| writer.base.forget_scan())?;
        synced.written += usize::from(rewritten != Rewritten::No);
        synced.saved += usize::from(rewritten == Rewritten::WithCopy);
    }
    batch.finish()?;
    transaction.commit()?;
    // Only the new files' signatures have been logged since the checkpoint, and they can be had again.
    let _ = store.checkpoint();
    Ok(())
}

fn export_findings(writer: &Writer, synced: &mut Synced) -> Result<()> {
    let Base { folder, store, .. } = &*writer.base;
    for id in store.ids(Kind::Finding)? {
        let (name, Some(text)) = (finding_path(&id), store.finding_page(&id)?) else {
            continue;
        };
        match disk::read(&folder.dir().join(&name), text.len() as u64) {
            Ok(found) if is_same_page(&found, &text) => continue,
            Ok(found) => synced.saved += folder.save_copy(&name, &found).map(|_| 1)?,
            Err(_) => {}
        }
        synced.written += usize::from(folder.ensure_text(&name, &text)?);
    }
    Ok(())
}

fn export_survey(writer: &Writer) -> Result<usize> {
    let Base { folder, store, .. } = &*writer.base;
    let pages = pages::survey_pages(store)?;
    let mut written = 0;
    for (name, text) in &pages {
        written += usize::from(folder.ensure_text(name, text)?);
    }
    // A page that is no longer made goes; without a survey the folder may be somebody else's.
    let mut folders = Vec::from_iter((!pages.is_empty()).then(|| folder.dir().join(SURVEY)));
    let made: BTreeSet<_> = pages.iter().map(|(name, _)| folder.dir().join(name)).collect();
    while let Some(dir) = folders.pop() {
        for entry in fs::read_dir(&dir).context("list", &dir)?.flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "md") && !made.contains(&path) {
                let name = path.strip_prefix(folder.dir()).unwrap_or(&path).to_portable_lossy();
                disk::read(&path, 0).map_or(Ok(()), |found| folder.save_copy(&name, &found).map(drop))?;
                fs::remove_file(&path).context("remove", &path)?;
                written += 1;
            }
        }
    }
    Ok(written)
}

/// Rewrites `INDEX.md` if it differs, and gives its text.
pub fn write_index(writer: &Writer) -> Result<String> {
    let store = &writer.base.store;
    let _lock = writer.lock()?;
    let text = pages::index_text(store)?;
    export_index(writer, &text).map(|_| text)
}

/// An OKF bundle has an `index.md` of its own, which on a case-insensitive disk is the same file.
fn export_index(writer: &Writer, text: &str) -> Result<bool> {
    let folder = &writer.base.folder;
    let has_own_index = folder.dir().join(INDEX.to_lowercase()).exists()
        && fs::read_dir(folder.dir())
            .context("list", folder.dir())?
            .flatten()
            .any(|entry| entry.file_name() != INDEX && entry.file_name().eq_ignore_ascii_case(INDEX));
    if has_own_index {
        return Ok(false);
    }
    if let Ok(found) = disk::read(&folder.dir().join(INDEX), text.len() as u64)
        && !index_page::is_index(&found)
    {
        let copy = folder.save_copy(INDEX, &found)?;
        writer
            .request
            .note(format!("{INDEX} was not an index of records; what it held is in {}.", copy.display()));
    }
    folder.ensure_text(INDEX, text)
}
