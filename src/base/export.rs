//! `sync`: working copies become events, and the text is written from the database.

use std::collections::BTreeSet;
use std::fs;

use schemars::JsonSchema;
use serde::Serialize;

use super::record_files::Rewritten;
use super::{Base, disk, pages, trust};
use crate::format::index_page;
use crate::format::pages::is_same_page;
use crate::model::record::{FileState, NO_DECISION};
use crate::model::{IoContext, Kind, Result, fault};
use crate::store::Checkpointed;

pub const INDEX: &str = "INDEX.md";
pub const SURVEY: &str = "survey";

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

impl Base {
    /// Turns working copies into events, takes missing baselines, checkpoints, and exports. The lock is free
    /// again afterwards.
    pub fn sync(&self) -> Result<(Synced, Checkpointed)> {
        let _lock = self.lock_for_writing()?;
        let adopted = self.write_locked(|tx| {
            let mut working = self.store.unclean_files()?;
            working.retain(|(_, state, _)| *state == FileState::Working);
            for (done, (id, ..)) in working.iter().enumerate() {
                self.progress("Adopting working copies", done as u64, working.len() as u64);
                tx.adopt(id)?;
            }
            Ok(working.len())
        })?;
        self.catch_up()?;
        self.write_locked(|tx| tx.take_missing_baselines())?;
        self.catch_up()?;
        fault::point("sync:checkpoint").context("checkpoint", &self.location.database())?;
        let proof = self.store.checkpoint()?;
        let exported = self.export(&proof);
        self.progress("", 0, 0);
        Ok((Synced { adopted, ..exported? }, proof))
    }

    /// Every visible event is in the log already: that is what makes it visible.
    fn export(&self, _proof: &Checkpointed) -> Result<Synced> {
        let step = |name| fault::point(name).context("export", self.dir());
        let mended = [self.ensure_attributes() | self.ensure_line_ends(), self.ensure_log_is_carried()];
        let mut synced = Synced { written: mended.into_iter().map(usize::from).sum(), ..Synced::default() };
        step("export:records")?;
        self.export_records(&mut synced)?;
        [pages::FINDINGS, SURVEY].iter().try_for_each(|name| trust::refuse_link(&self.dir().join(name)))?;
        step("export:findings")?;
        self.export_findings(&mut synced)?;
        step("export:pages")?;
        synced.written += usize::from(self.export_index(&self.index_text()?)?) + self.export_survey()?;
        Ok(synced)
    }

    fn export_records(&self, synced: &mut Synced) -> Result<()> {
        let mut ids: BTreeSet<String> = self.store.records_without_file()?.into_iter().collect();
        ids.extend(self.store.unserved_files()?.into_iter().map(|(id, ..)| id));
        if ids.is_empty() {
            return Ok(());
        }
        let (transaction, mut batch) = (self.store.begin()?, self.store.batch());
        for (done, id) in ids.iter().enumerate() {
            self.progress("Writing records", done as u64, ids.len() as u64);
            let rewritten = self.rewrite_record_file(&mut batch, id);
            let rewritten = rewritten.inspect_err(|_| self.watch.borrow_mut().lose_track())?;
            synced.written += usize::from(rewritten != Rewritten::No);
            synced.saved += usize::from(rewritten == Rewritten::WithCopy);
        }
        batch.finish()?;
        transaction.commit()?;
        // Only the new files' signatures have been logged since the proof, and they can be had again.
        let _ = self.store.checkpoint();
        Ok(())
    }

    fn export_findings(&self, synced: &mut Synced) -> Result<()> {
        for id in self.store.ids(Kind::Finding)? {
            let (name, Some(text)) = (pages::finding_path(&id), pages::finding_file(&self.store, &id)?)
            else {
                continue;
            };
            match disk::read(&self.dir().join(&name), text.len() as u64) {
                Ok(found) if is_same_page(&found, &text) => continue,
                Ok(found) => synced.saved += self.save_copy(&name, &found).map(|_| 1)?,
                Err(_) => {}
            }
            synced.written += usize::from(self.ensure_text(&name, &text)?);
        }
        Ok(())
    }

    fn export_survey(&self) -> Result<usize> {
        let pages = pages::survey_pages(&self.store)?;
        let mut written = 0;
        for (name, text) in &pages {
            written += usize::from(self.ensure_text(name, text)?);
        }
        // A page that is no longer made goes; without a survey the folder may be somebody else's.
        let mut folders = Vec::from_iter((!pages.is_empty()).then(|| self.dir().join(SURVEY)));
        let made: BTreeSet<_> = pages.iter().map(|(name, _)| self.dir().join(name)).collect();
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(&folder).context("list", &folder)?.flatten() {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if path.extension().is_some_and(|extension| extension == "md") && !made.contains(&path)
                {
                    let name = path.strip_prefix(self.dir()).unwrap_or(&path).to_string_lossy();
                    disk::read(&path, 0).map_or(Ok(()), |found| self.save_copy(&name, &found).map(drop))?;
                    fs::remove_file(&path).context("remove", &path)?;
                    written += 1;
                }
            }
        }
        Ok(written)
    }

    /// What `INDEX.md` should say.
    pub fn index_text(&self) -> Result<String> {
        let mut text = index_page::HEADING.to_owned();
        self.store.each_record(|record| {
            text.push_str(index_page::line(&(&record).into()).trim_end_matches('\n'));
            text.push('\n');
            Ok(())
        })?;
        Ok(text)
    }

    /// Rewrites `INDEX.md` if it differs, and gives its text.
    pub fn write_index(&self) -> Result<String> {
        let _lock = self.lock_for_writing()?;
        let text = self.index_text()?;
        self.export_index(&text).map(|_| text)
    }

    /// An OKF bundle has an `index.md` of its own, which on a case-insensitive disk is the same file.
    fn export_index(&self, text: &str) -> Result<bool> {
        let has_own_index = self.dir().join(INDEX.to_lowercase()).exists()
            && fs::read_dir(self.dir())
                .context("list", self.dir())?
                .flatten()
                .any(|entry| entry.file_name() != INDEX && entry.file_name().eq_ignore_ascii_case(INDEX));
        if has_own_index {
            return Ok(false);
        }
        if let Ok(found) = disk::read(&self.dir().join(INDEX), text.len() as u64)
            && !index_page::is_index(&found)
        {
            let copy = self.save_copy(INDEX, &found)?;
            self.note(format!("{INDEX} was not an index of records; what it held is in {}.", copy.display()));
        }
        self.ensure_text(INDEX, text)
    }
}

/// The files and folders that the segments layout keeps out of git.
pub fn page_names() -> [String; 3] {
    [INDEX.to_owned(), SURVEY.to_owned(), format!("{NO_DECISION}.md")]
}
