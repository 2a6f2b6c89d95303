//! The one write path.
//!
//! 1. Take the writer lock, wait for git to leave the index, and take in changed text.
//! 2. In one transaction: check the rules, insert the events, update the derived tables, append the
//!    lines to the log and sync it. From here the write stands: should the rest be lost to a crash,
//!    the next command takes the lines in.
//! 3. Replace the record and finding files, and commit. Their new signatures go in the same
//!    transaction, which saves a second sync.
//! 4. Confirm that the lines are in the file that is now at the log's path, and say if the next git
//!    commit would leave them out.

use std::rc::Rc;

use super::append::{append, confirm, wait_for_git};
use super::left_out::{Written, note_what_git_leaves_out};
use super::location::Location;
use super::names::{file_name, finding_path};
use super::open::Base;
use super::pages;
use super::record_files::{RecordFiles, Rewritten};
use super::request::Request;
use super::scan::is_as_known;
use super::snapshot::Snapshot;
use super::tx::Tx;
use crate::git::Layout;
use crate::model::{Code, Error, IoContext, Result, fault};
use crate::store::{Lock, Transaction};

/// Stands in for git's folder as the commit lock, where a folder cannot be locked.
const COMMIT_LOCK: &str = "fieldbook-commit.lock";

/// A base as one call changes it. Each operation takes the writer lock for itself.
pub struct Writer {
    pub(super) base: Rc<Base>,
    pub(super) request: Rc<Request>,
    /// Whether it works for a git commit that is under way, and so must not queue behind that.
    is_part_of_commit: bool,
}

impl Writer {
    pub fn new(base: Rc<Base>, request: Rc<Request>) -> Self {
        Self { base, is_part_of_commit: request.settings.is_inside_git_commit, request }
    }

    /// The same writer, for a caller that holds the commit lock.
    pub(super) fn during_commit(&self) -> Self {
        Self { base: self.base.clone(), request: self.request.clone(), is_part_of_commit: true }
    }

    pub fn exists(&self) -> bool {
        self.base.exists()
    }

    pub fn location(&self) -> &Location {
        self.base.folder.location()
    }

    /// Runs `rules`, and makes the events that they emit durable. On an error nothing is written.
    pub fn write<T>(&self, rules: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        let _lock = self.lock()?;
        self.write_locked(rules)
    }

    /// Runs `rules` and writes nothing. Says whether they would write, so that a refusal makes no new base.
    pub fn dry_run<T>(&self, rules: impl Fn(&Tx) -> Result<T>) -> Result<(T, bool)> {
        self.base.workspace.begin_call();
        let (_discarded, snapshot) = (self.base.store.begin()?, self.snapshot());
        let tx = Tx::new(&snapshot);
        Ok((rules(&tx)?, !tx.take_lines().is_empty()))
    }

    /// What is wrong with the base's text after a write.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let warnings = self.base.store.begin_snapshot().and_then(|()| super::warnings::warnings(&self.base));
        self.base.store.end_snapshot();
        warnings
    }

    /// Takes the writer lock, and brings the store up to date.
    pub(super) fn lock(&self) -> Result<Lock> {
        let base = &self.base;
        base.store.end_snapshot();
        let lock = self.lock_between_commits()?.ok_or_else(|| {
            let message = format!("the base {} cannot be written", base.dir().display());
            Error::new(Code::ReadOnly, message, "Check its permissions and the free space on its disk.")
        })?;
        wait_for_git(&base.folder, &self.request)?;
        base.workspace.begin_call();
        base.catch_up(&self.request)?;
        base.check_log_is_present()?;
        Ok(lock)
    }

    /// Takes the writer lock at a moment when no commit of ours is under way. A write during one could be
    /// committed in part, and would fail on git's lock for as long as the hooks run. The writer lock is not
    /// held while waiting, because those hooks may need it.
    fn lock_between_commits(&self) -> Result<Option<Lock>> {
        let storage = self.location().storage().ok().flatten().filter(|_| !self.is_part_of_commit);
        let lock = self.base.lock()?;
        match storage {
            Some(layout) if Lock::is_held(&layout.git_dir, &layout.git_dir.join(COMMIT_LOCK)) => {
                drop(lock);
                let _turn = take_commit_lock(&layout)?;
                self.base.lock()
            }
            _ => Ok(lock),
        }
    }

    pub(super) fn write_locked<T>(&self, rules: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        let (Self { base, request, .. }, snapshot) = (self, self.snapshot());
        let mut transaction = base.store.begin()?;
        let mut tx = Tx::new(&snapshot);
        let mut outcome = rules(&tx)?;
        if base.watch.borrow().is_polling() && !self.saw_present_files(&tx)? {
            drop(transaction);
            base.forget_scan();
            base.catch_up(request)?;
            (transaction, tx) = (base.store.begin()?, Tx::new(&snapshot));
            outcome = rules(&tx)?;
        }
        self.make_durable(&tx, transaction)?;
        Ok(outcome)
    }

    /// Appends the events of `tx`, if it has any, then replaces their files and commits.
    fn make_durable(&self, tx: &Tx, transaction: Transaction) -> Result<()> {
        let (Self { base, request, .. }, lines) = (self, tx.take_lines());
        if lines.is_empty() {
            return Ok(());
        }
        let appended = append(&base.folder, &base.store, request, &lines)?;

        let logs = appended.signatures.iter().map(|(name, _)| name.clone()).collect();
        let mut written = Written { logs, files: Vec::new(), has_changed_a_file: false };
        let files = self.rewrite_files(tx, &appended.signatures, &mut written);
        let reached = fault::point("write:commit").context("commit", &self.location().database());
        if let Err(error) = reached.and_then(|()| transaction.commit()).and(files) {
            base.forget_scan();
            request.note(format!(
                "The write is safe in the log, but: {error}. Run `fieldbook sync` to complete it."
            ));
        }
        confirm(&base.folder, request, &appended)?;
        note_what_git_leaves_out(&base.folder, request, &written);
        Ok(())
    }

    pub(super) fn record_files(&self) -> RecordFiles<'_> {
        RecordFiles { folder: &self.base.folder, store: &self.base.store, request: &self.request }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.base.clone(), self.request.clone())
    }

    /// Whether the files of the records that `tx` changes are as the store had them.
    fn saw_present_files(&self, tx: &Tx) -> Result<bool> {
        let is_known = |id: &String| is_as_known(&self.base.folder, &self.base.store, &file_name(id));
        tx.touched_records().iter().try_fold(true, |all, id| Ok(all && is_known(id)?))
    }

    fn rewrite_files(&self, tx: &Tx, log_signatures: &[(String, i64)], written: &mut Written) -> Result<()> {
        let Base { folder, store, .. } = &*self.base;
        let mut batch = store.batch();
        let rewritten = (|| {
            for (name, signature) in log_signatures {
                batch.set_log_file(name, Some(*signature))?;
            }
            for id in tx.touched_records() {
                let was_there = store.known_file(&id)?.is_some();
                if self.record_files().rewrite_record_file(&mut batch, &id)? != Rewritten::No
                    && !folder.is_untracked_record(&id)
                {
                    written.files.push(file_name(&id));
                    written.has_changed_a_file |= was_there;
                }
            }
            for id in pages::findings_affected(store, &tx.touched())? {
                if let Some(text) = store.finding_page(&id)? {
                    let name = finding_path(&id);
                    let was_there = folder.has_file(&name);
                    if folder.ensure_text(&name, &text)? {
                        written.files.push(name);
                        written.has_changed_a_file |= was_there;
                    }
                }
            }
            Ok(())
        })();
        batch.finish().and(rewritten)
    }
}

/// One lock for each worktree, since all its bases share one index.
pub fn take_commit_lock(layout: &Layout) -> Result<Lock> {
    Lock::take(&layout.git_dir, &layout.git_dir.join(COMMIT_LOCK)).map_err(|error| match error.code() {
        Code::Busy => error
            .with_hint("A `fieldbook commit` is waiting for git's hooks. Try again when it has finished."),
        _ => error,
    })
}
