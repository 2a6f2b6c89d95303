//! Taking in changed text, so that the store answers as a fresh clone would. It changes no file that
//! git sees.

use std::collections::{HashMap, HashSet};
use std::io::BufReader;

use super::disk::{self, if_found, signature};
use super::scan::Suspects;
use super::{Base, trust};
use crate::model::{IoContext, Result, fault, ids};
use crate::store::Batch;
use crate::text::log::{self, Line, Lines};

impl Base {
    /// Brings the store up to date with the text, and starts a snapshot for the reads that follow.
    pub fn refresh(&self) -> Result<()> {
        self.workspace.begin_call();
        self.store.begin_snapshot()?;
        if let Some(suspects) = self.notice()? {
            self.store.end_snapshot();
            let _lock = self.lock().inspect_err(|_| self.watch.borrow_mut().lose_track())?;
            self.take_in(suspects)?;
            self.store.begin_snapshot()?;
        }
        Ok(())
    }

    /// As [`Base::refresh`], for a caller that holds the writer lock.
    pub(super) fn catch_up(&self) -> Result<()> {
        self.store.begin_snapshot()?;
        let suspects = self.notice();
        self.store.end_snapshot();
        suspects?.map_or(Ok(()), |suspects| self.take_in(suspects))
    }

    /// `None` if the store is up to date.
    fn notice(&self) -> Result<Option<Suspects>> {
        let digest = self.store.files_digest()?;
        if !self.exists() {
            return Ok(None);
        }
        self.guard.check(&self.location, &self.settings.git)?;
        let suspects = self.suspects(digest).inspect_err(|_| self.watch.borrow_mut().lose_track())?;
        Ok(Some(suspects).filter(|suspects| !suspects.is_empty() || digest.is_none()))
    }

    fn take_in(&self, suspects: Suspects) -> Result<()> {
        let taken = self.take_in_once(suspects);
        self.progress("", 0, 0);
        taken.inspect_err(|_| self.watch.borrow_mut().lose_track())
    }

    fn take_in_once(&self, mut suspects: Suspects) -> Result<()> {
        let step = |name| fault::point(name).context("take in", self.dir());
        if self.is_on_disk() {
            let _ = std::fs::remove_file(self.location.local().join(disk::SCRATCH));
        }
        let transaction = self.store.begin()?;
        if self.store.files_digest()?.is_none() {
            self.store.forget_text()?;
        }
        let mut batch = self.store.batch();
        step("intake:log")?;
        for (done, name) in suspects.logs.iter().enumerate() {
            self.progress("Reading the log", done as u64, suspects.logs.len() as u64);
            if !self.is_as_known(name)? {
                self.take_in_log(&mut batch, name, suspects.logs.len() == 1)?;
            }
        }
        batch.settle()?;
        step("intake:files")?;
        suspects.records.extend(self.store.files_to_recheck()?);
        let total = suspects.records.len() as u64;
        for (done, id) in (0..).zip(suspects.records) {
            self.progress("Reading records", done, total);
            self.take_in_record_file(&mut batch, &id)?;
        }
        batch.finish()?;
        step("intake:commit")?;
        transaction.commit()
    }

    /// Compares a log file with what it held before, line by line. Only new lines are parsed.
    fn take_in_log(&self, batch: &mut Batch, name: &str, reports_progress: bool) -> Result<()> {
        let path = self.dir().join(name);
        trust::refuse_link(&path)?;
        let source = batch.source(name)?;
        let mut held: HashMap<i64, i64> = self.store.held_by(source)?;
        let mut kept = HashSet::new();
        batch.forget_other_lines(source)?;
        let mut found = None;
        if let Some(file) = if_found(disk::options().read(true).open(&path)).context("read", &path)? {
            // Taken first: a change during the read then shows as a change at the next call.
            let about = file.metadata().context("read", &path)?;
            found = Some(signature(name, &about));
            let (mut lines, mut done) = (Lines::new(BufReader::with_capacity(1 << 16, file)), 0);
            while let Some((number, bytes)) = lines.read().context("read", &path)? {
                done += bytes.len() as u64;
                if reports_progress {
                    self.progress("Reading the log", done, about.len());
                }
                let fingerprint = ids::fingerprint(bytes);
                if held.contains_key(&fingerprint) {
                    kept.insert(fingerprint);
                    continue;
                }
                match log::parse(bytes) {
                    Line::Blank => {}
                    Line::Event(line) => drop(batch.hold(source, *line)?),
                    Line::Foreign(entry) => {
                        batch.other_line(source, number, &String::from_utf8_lossy(bytes), Ok(&entry))?;
                    }
                    Line::Malformed(reason) => {
                        batch.other_line(source, number, &log::excerpt(bytes), Err(&reason))?
                    }
                }
            }
        }
        held.retain(|fingerprint, _| !kept.contains(fingerprint));
        held.into_values().try_for_each(|seq| batch.release(source, seq))?;
        batch.set_log_file(name, found)
    }
}
