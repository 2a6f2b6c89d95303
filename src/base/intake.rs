//! Taking in changed text, so that the store answers as a fresh clone would. It changes no file that
//! git sees.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, BufRead, BufReader};

use super::disk::{self, if_found};
use super::folder::Folder;
use super::found_file::FoundFile;
use super::listing::each_file;
use super::names::{Role, is_log_copy, role};
use super::record_files::RecordFiles;
use super::request::Request;
use super::scan::{ChangedFiles, is_as_known};
use super::watch::Watch;
use crate::format::log::{self, Line, Lines};
use crate::model::{IoContext, Result, fault, ids};
use crate::platform::links::no_follow;
use crate::platform::parallel::read_ahead;
use crate::platform::stamp::signature;
use crate::store::{Batch, Store};

/// From this size on, a second thread reads ahead.
const READ_AHEAD_BYTES: u64 = 256 << 10;
const READ_AHEAD_FILES: usize = 200;

/// How many names of record files a rebuild holds. Sorted, they reach the database's pages in order.
const NAMES_AT_ONCE: usize = 8192;

/// A line that its log file did not hold as an event before.
struct NewLine {
    number: usize,
    size: usize,
    /// What is kept of a line that is no event.
    text: String,
    line: Line,
}

/// Passes over the lines that are `held`, noting each in `kept`.
fn next_new_line(
    lines: &mut Lines<impl BufRead>,
    held: &HashMap<i64, i64>,
    kept: &mut HashSet<i64>,
) -> io::Result<Option<NewLine>> {
    while let Some((number, bytes)) = lines.read()? {
        let fingerprint = ids::fingerprint(bytes);
        if held.contains_key(&fingerprint) {
            kept.insert(fingerprint);
            continue;
        }
        let line = log::parse(bytes);
        let text = match line {
            Line::Foreign(_) => String::from_utf8_lossy(bytes).into_owned(),
            Line::Malformed(_) => log::excerpt(bytes),
            Line::Blank | Line::Event(_) => String::new(),
        };
        return Ok(Some(NewLine { number, size: bytes.len(), text, line }));
    }
    Ok(None)
}

/// Reads changed files into a store.
pub struct Intake<'a> {
    pub folder: &'a Folder,
    pub store: &'a Store,
    pub watch: &'a RefCell<Watch>,
    pub request: &'a Request,
}

impl Intake<'_> {
    pub fn take_in(&self, changed_files: ChangedFiles) -> Result<()> {
        let taken = self.take_in_once(changed_files);
        self.request.progress("", 0, 0);
        taken.inspect_err(|_| self.watch.borrow_mut().forget_scan())
    }

    fn take_in_once(&self, mut changed_files: ChangedFiles) -> Result<()> {
        let step = |name| fault::point(name).context("take in", self.folder.dir());
        let transaction = self.store.begin()?;
        if self.store.files_digest()?.is_none() {
            self.store.forget_text()?;
        }
        let mut batch = self.store.batch();
        step("intake:log")?;
        for (done, name) in changed_files.logs.iter().enumerate() {
            self.request.progress("Reading the log", done as u64, changed_files.logs.len() as u64);
            if !is_as_known(self.folder, self.store, name)? {
                self.take_in_log(&mut batch, name, changed_files.logs.len() == 1)?;
            }
        }
        batch.settle()?;
        step("intake:files")?;
        // Whether a file is a copy depends on the record whose name it extends.
        changed_files.records.iter().try_for_each(|id| self.store.recheck_files_named_after(id))?;
        changed_files.records.extend(self.store.files_to_recheck()?);
        self.take_in_records(&mut batch, changed_files)?;
        batch.finish()?;
        step("intake:commit")?;
        transaction.commit()
    }

    fn take_in_records(&self, batch: &mut Batch, changed_files: ChangedFiles) -> Result<()> {
        let ChangedFiles { records: mut ids, unnamed_records, .. } = changed_files;
        let (dir, total, mut done) = (self.folder.dir(), (ids.len() + unnamed_records) as u64, 0);
        let record_files = RecordFiles { folder: self.folder, store: self.store, request: self.request };
        let mut take_in = |ids: BTreeSet<String>| {
            let is_large = ids.len() > READ_AHEAD_FILES;
            let files = ids.into_iter().map(|id| {
                let found = FoundFile::read(dir, &id);
                let size = found.as_ref().ok().and_then(Option::as_ref).map_or(0, FoundFile::size);
                ((id, found), size)
            });
            read_ahead(is_large, files, |(id, found)| {
                self.request.progress("Reading records", done.min(total), total);
                done += 1;
                record_files.take_in_found_file(batch, &id, found?)
            })
        };
        if unnamed_records > 0 {
            each_file(dir, self.watch, |name| {
                if let Some(Role::Record(id)) = role(&name) {
                    ids.insert(id.to_owned());
                }
                if ids.len() < NAMES_AT_ONCE { Ok(()) } else { take_in(std::mem::take(&mut ids)) }
            })?;
        }
        take_in(ids)
    }

    /// Compares a log file with what it held before, line by line. Only new lines are parsed.
    fn take_in_log(&self, batch: &mut Batch, name: &str, reports_progress: bool) -> Result<()> {
        let path = self.folder.dir().join(name);
        let source = batch.source(name)?;
        if is_log_copy(name) {
            return self.take_in_log_copy(batch, name, source);
        }
        disk::refuse_link(&path)?;
        let mut held: HashMap<i64, i64> = self.store.held_by(source)?;
        let mut kept = HashSet::new();
        self.store.recheck_files_of_foreign_entries(source)?;
        batch.forget_other_lines(source)?;
        let mut found = None;
        if let Some(file) = if_found(no_follow().read(true).open(&path)).context("read", &path)? {
            // Taken first: a change during the read then shows as a change at the next call.
            let about = file.metadata().context("read", &path)?;
            found = Some(signature(name, &about));
            let mut lines = Lines::new(BufReader::with_capacity(1 << 16, file));
            let new_lines = std::iter::from_fn(|| next_new_line(&mut lines, &held, &mut kept).transpose());
            let sized = new_lines.map(|new| {
                let size = new.as_ref().map_or(0, |new| new.size);
                (new, size)
            });
            let mut done = 0;
            read_ahead(held.is_empty() && about.len() > READ_AHEAD_BYTES, sized, |new| {
                let NewLine { number, size, text, line } = new.context("read", &path)?;
                done += size as u64;
                if reports_progress {
                    self.request.progress("Reading the log", done, about.len());
                }
                match line {
                    Line::Blank => Ok(()),
                    Line::Event(line) => batch.hold(source, *line).map(drop),
                    Line::Foreign(entry) => batch.other_line(source, number, &text, Ok(&entry)),
                    Line::Malformed(reason) => batch.other_line(source, number, &text, Err(&reason)),
                }
            })?;
        }
        held.retain(|fingerprint, _| !kept.contains(fingerprint));
        held.into_values().try_for_each(|seq| batch.release(source, seq))?;
        self.store.recheck_files_of_foreign_entries(source)?;
        batch.set_log_file(name, found)
    }

    /// The events of a copy stay hidden, where `recover` finds those that the log lacks.
    fn take_in_log_copy(&self, batch: &mut Batch, name: &str, source: i64) -> Result<()> {
        let path = self.folder.dir().join(name);
        batch.forget_other_lines(source)?;
        let about = if_found(path.symlink_metadata()).context("read", &path)?.filter(|about| !about.is_dir());
        if about.as_ref().is_some_and(std::fs::Metadata::is_file)
            && let Ok(file) = no_follow().read(true).open(&path)
        {
            let mut lines = Lines::new(BufReader::new(file));
            while let Some((number, bytes)) = lines.read().context("read", &path)? {
                if let Line::Event(line) = log::parse(bytes) {
                    batch.copied_line(source, number, &line)?;
                }
            }
        }
        batch.set_log_file(name, about.map(|about| signature(name, &about)))
    }
}
