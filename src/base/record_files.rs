//! Comparing a record's file with the log, and writing it so that nobody's edit is lost.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::Metadata;

use serde_json::Value;

use super::folder::{Durability, Folder};
use super::foreign::is_foreign_write;
use super::found_file::FoundFile;
use super::names::file_name;
use super::ownership::why_a_copy;
use super::request::Request;
use crate::format::record_file;
use crate::model::record::{BODY, FileState, NO_DECISION, same_in_file};
use crate::model::{Fields, History, Kind, Result, Side};
use crate::platform::stamp::{is_fresh, signature};
use crate::store::{Batch, FileFault, FileRow, KnownFile, Store};

/// No formatter makes a body this many times as long, even by padding a table.
const MOST_PADDING: usize = 32;

/// What became of a record's file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewritten {
    No,
    Yes,
    /// What it held before is under `.local/saved/`.
    WithCopy,
}

struct FileStatus {
    state: FileState,
    fault: Option<FileFault>,
    working: Option<Fields>,
}

impl FileStatus {
    fn plain(state: FileState) -> Self {
        Self { state, fault: None, working: None }
    }

    fn at_fault(state: FileState, line: usize, reason: impl Into<String>) -> Self {
        Self { state, fault: Some(FileFault { line, reason: reason.into() }), working: None }
    }

    fn into_row(self, name: &str, about: &Metadata) -> FileRow {
        let known =
            KnownFile { signature: signature(name, about), state: self.state, recheck: is_fresh(about) };
        FileRow { known, fault: self.fault, working: self.working }
    }
}

/// Whether a file that parses to `in_file` says what the state `logged` says, formatting aside.
fn is_same(in_file: &Fields, logged: &Fields) -> bool {
    // Normalising and parsing markdown are slow, and hardly change these lengths.
    let could_be = || {
        let (ours, theirs) = (in_file.body().len(), logged.body().len());
        in_file.list("verified").len().abs_diff(logged.list("verified").len()) <= 1
            && ours.max(theirs) <= MOST_PADDING * (ours.min(theirs) + 64)
    };
    same_in_file(in_file, logged)
        || could_be() && {
            let normal = record_file::normalise(logged.clone());
            let is_frontmatter = |(key, _): &(&String, &Value)| *key != BODY;
            in_file.iter().filter(is_frontmatter).eq(normal.iter().filter(is_frontmatter))
                && record_file::is_same_markdown(in_file.body(), normal.body())
        }
}

/// Whether a file differs from a contested state only by taking other sides. Git merges a field to
/// the one branch's value where the other has changed it and changed it back, and that is nobody's edit.
fn is_mix_of_sides(in_file: &Fields, logged: &Fields, sides: &[Side]) -> bool {
    let mut mixed = logged.clone();
    let offered = sides.iter().flat_map(|side| side.values.iter());
    for (name, value) in offered.filter(|(name, value)| in_file.value(name) == *value) {
        mixed.insert(name.clone(), value.clone());
    }
    mixed.retain(|_, value| !value.is_null());
    is_same(in_file, &mixed)
}

/// A mix of an earlier contest's sides counts too, or the file would undo the next write to its record.
fn was_ever_logged(in_file: &Fields, history: &History) -> bool {
    history.ever_was(|earlier, sides| {
        is_same(in_file, earlier) || !sides.is_empty() && is_mix_of_sides(in_file, earlier, sides)
    })
}

/// Whether merges by union could have made this text. A rebase can mix the states of a straight history.
fn may_be_a_union(bytes: &[u8], history: &History) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let unseen = RefCell::new(text.lines().collect::<HashSet<_>>());
    !history.is_straight()
        || history.ever_was(|earlier, _| {
            let (earlier, mut unseen) = (record_file::render(earlier), unseen.borrow_mut());
            unseen.retain(|line| !earlier.lines().any(|known| known == *line));
            unseen.is_empty()
        })
}

/// The record files of one base, beside what its store knows of them.
pub struct RecordFiles<'a> {
    pub folder: &'a Folder,
    pub store: &'a Store,
    pub request: &'a Request,
}

impl RecordFiles<'_> {
    fn take_in_record_file(&self, batch: &mut Batch, id: &str) -> Result<()> {
        self.take_in_found_file(batch, id, FoundFile::read(self.folder.dir(), id)?)
    }

    pub fn take_in_found_file(&self, batch: &mut Batch, id: &str, found: Option<FoundFile>) -> Result<()> {
        let (name, before) = (file_name(id), self.store.known_file(id)?);
        let Some(FoundFile { about, content }) = found.filter(|_| !self.folder.is_untracked_record(id))
        else {
            return batch.set_file(id, before, None);
        };
        if before.is_some_and(|before| !before.recheck && before.signature == signature(&name, &about)) {
            return Ok(());
        }
        let status = match content {
            Ok(bytes) => self.compare(id, &bytes)?,
            Err(reason) => FileStatus::at_fault(FileState::Unreadable, 1, reason),
        };
        batch.set_file(id, before, Some(status.into_row(&name, &about)))
    }

    fn compare(&self, id: &str, bytes: &[u8]) -> Result<FileStatus> {
        if self.store.is_file_of_record(id, bytes)? {
            return Ok(FileStatus::plain(FileState::Clean));
        }
        let logged = self.store.entity(Kind::Record, id)?.map(|entity| entity.fields);
        // No digest is kept while a working copy is served, and its edit may just have been undone.
        if logged.as_ref().is_some_and(|logged| record_file::render(logged).as_bytes() == bytes) {
            return Ok(FileStatus::plain(FileState::Clean));
        }
        let parsed = record_file::parse(bytes);
        if parsed.as_ref().ok().zip(logged.as_ref()).is_some_and(|(in_file, logged)| is_same(in_file, logged))
        {
            return Ok(FileStatus::plain(FileState::Clean));
        }
        if logged.is_none()
            && let Some(reason) = why_a_copy(self.folder, self.store, id, parsed.as_ref().ok())?
        {
            return Ok(FileStatus::at_fault(FileState::Conflicted, 1, reason));
        }
        let history = self.store.history(Kind::Record, id)?;
        let may_be_stale = match &parsed {
            Ok(in_file) => {
                logged.is_some() && !is_foreign_write(self.folder, self.store, id, in_file, &history)?
            }
            Err(_) => logged.is_some(),
        };
        // Git merges this one file by union, and what that makes of it is nobody's edit.
        if id == NO_DECISION && may_be_stale && may_be_a_union(bytes, &history) {
            return Ok(FileStatus::plain(FileState::Stale));
        }
        let has_markers = |fields: &Fields| record_file::shows_conflict_markers(fields.body());
        Ok(match parsed {
            Err(fault) => {
                let state = if fault.conflicted { FileState::Conflicted } else { FileState::Unreadable };
                FileStatus::at_fault(state, fault.line, fault.reason)
            }
            Ok(in_file) if may_be_stale && was_ever_logged(&in_file, &history) => {
                FileStatus::plain(FileState::Stale)
            }
            Ok(in_file) if has_markers(&in_file) && logged.is_some_and(|logged| !has_markers(&logged)) => {
                FileStatus::at_fault(FileState::Conflicted, 1, "it has conflict markers")
            }
            Ok(in_file) => FileStatus { state: FileState::Working, fault: None, working: Some(in_file) },
        })
    }

    /// The file of an untracked record is never taken in, so what another tool wrote there is kept aside.
    fn save_foreign_write(&self, id: &str, logged: &Fields) -> Result<()> {
        let found = FoundFile::read(self.folder.dir(), id)?;
        if let Some(bytes) = found.as_ref().and_then(FoundFile::bytes)
            && let Ok(in_file) = record_file::parse(bytes)
            && !is_same(&in_file, logged)
            && is_foreign_write(
                self.folder,
                self.store,
                id,
                &in_file,
                &self.store.history(Kind::Record, id)?,
            )?
        {
            let (name, copy) = (file_name(id), self.folder.save_copy(&file_name(id), bytes)?);
            self.request.note(format!(
                "Another tool wrote {name}, which the segments layout does not take in; that text is in {}.",
                copy.display()
            ));
        }
        Ok(())
    }

    /// Makes a record's file say what the log says. A working copy is left alone, and so is a file that
    /// has changed since it was last read.
    pub fn rewrite_record_file(&self, batch: &mut Batch, id: &str) -> Result<Rewritten> {
        let Some(entity) = self.store.entity(Kind::Record, id)? else { return Ok(Rewritten::No) };
        let (name, before) = (file_name(id), self.store.known_file(id)?);
        let text = record_file::render(&entity.fields);
        if self.folder.is_untracked_record(id) {
            self.save_foreign_write(id, &entity.fields)?;
            return Ok(if self.folder.ensure_text(&name, &text)? { Rewritten::Yes } else { Rewritten::No });
        }
        let mut rewritten = Rewritten::Yes;
        if let Some(FoundFile { about, content: found }) = FoundFile::read(self.folder.dir(), id)? {
            let known = before.filter(|before| before.signature == signature(&name, &about));
            let Some(state) = known.map(|known| known.state) else {
                self.request.note(format!("{name} was edited during this write, and is left as it is."));
                return self.take_in_record_file(batch, id).map(|()| Rewritten::No);
            };
            let status = match &found {
                // It said what the log said before this write, so only its being right already matters.
                Ok(bytes) if state == FileState::Clean => {
                    let is_right =
                        record_file::parse(bytes).is_ok_and(|in_file| is_same(&in_file, &entity.fields));
                    FileStatus::plain(if is_right { FileState::Clean } else { FileState::Stale })
                }
                Ok(bytes) => self.compare(id, bytes)?,
                Err(_) if about.is_symlink() => FileStatus::plain(FileState::Stale),
                // What cannot be read cannot be saved, and so is never replaced.
                Err(_) => return self.take_in_record_file(batch, id).map(|()| Rewritten::No),
            };
            if matches!(status.state, FileState::Clean | FileState::Working) {
                return batch
                    .set_file(id, before, Some(status.into_row(&name, &about)))
                    .map(|()| Rewritten::No);
            }
            if let Ok(bytes) = &found
                && state != FileState::Clean
            {
                let copy = self.folder.save_copy(&name, bytes)?;
                self.request.note(format!(
                    "{name} was written afresh from the log; what it held is in {}.",
                    copy.display()
                ));
                rewritten = Rewritten::WithCopy;
            }
        }
        let about = self.folder.replace(&name, text.as_bytes(), Durability::Restorable)?;
        batch.set_file(id, before, Some(FileStatus::plain(FileState::Clean).into_row(&name, &about)))?;
        Ok(rewritten)
    }
}
