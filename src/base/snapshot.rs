//! A base as one call reads it.

use std::path::Path;
use std::rc::Rc;

use jiff::Timestamp;

use super::location::Location;
use super::open::Base;
use super::repository::Repository;
use super::request::Request;
use super::versions::{PageState, Versions};
use super::{as_of, scan};
use crate::code::{Checker, CountsFile, Workspace};
use crate::git::Commit;
use crate::model::Result;
use crate::store::Store;

/// What a rule that reads is given: one state of the store, the code, the time, and the call's notes.
/// It offers no way to write an event or a file.
pub struct Snapshot {
    pub(super) base: Rc<Base>,
    pub(super) request: Rc<Request>,
}

impl Snapshot {
    /// `base` has been refreshed in this call.
    pub fn new(base: impl Into<Rc<Base>>, request: Rc<Request>) -> Self {
        Self { base: base.into(), request }
    }

    pub fn store(&self) -> &Store {
        &self.base.store
    }

    /// The code that this base's citations point into.
    pub fn workspace(&self) -> &Workspace {
        &self.base.workspace
    }

    /// Evaluates checks against the code that this base's citations point into.
    pub fn checker(&self) -> Checker<'_> {
        self.checker_of(self.workspace())
    }

    /// As [`Snapshot::checker`], for the code at any commit.
    pub fn checker_of<'a>(&self, code: &'a Workspace) -> Checker<'a> {
        let (path, owner) =
            (self.location().local().join("check-counts"), self.store().generation().to_owned());
        Checker::new(code, self.exists().then_some(CountsFile { path, owner }))
    }

    pub fn location(&self) -> &Location {
        self.base.folder.location()
    }

    pub fn dir(&self) -> &Path {
        self.base.dir()
    }

    /// False where there is no base yet, and the store is empty.
    pub fn exists(&self) -> bool {
        self.base.exists()
    }

    pub fn now(&self) -> Timestamp {
        self.request.now()
    }

    pub fn actor(&self) -> String {
        self.request.actor.clone()
    }

    /// Adds a diagnostic to the reply.
    pub fn note(&self, note: impl Into<String>) {
        self.request.note(note);
    }

    /// Reports long work to whoever is watching.
    pub fn progress(&self, work: &str, done: u64, total: u64) {
        self.request.progress(work, done, total);
    }

    /// What a fresh checkout of `revision` would show.
    pub fn as_of(&self, revision: &str) -> Result<Self> {
        as_of::as_of(&self.base, &self.request, revision).map(|past| Self::new(past, self.request.clone()))
    }

    /// The base's files in git. `None` if it is in no repository.
    pub fn versions(&self) -> Result<Option<Versions>> {
        Versions::of(&self.base.folder)
    }

    /// The newest commits that changed the base.
    pub fn storage_history(&self, limit: usize) -> Result<Vec<Commit>> {
        let Repository { git, folder, .. } = Repository::of(&self.base.folder)?;
        git.history(&folder, limit)
    }

    /// Compares `page` with what this base has of the finding `id`.
    pub fn page_state(&self, id: &str, page: &[u8]) -> Result<PageState> {
        PageState::of(self.store(), id, page)
    }

    /// The records of the log that should have a file and have none, by id.
    pub fn records_missing_files(&self) -> Result<Vec<String>> {
        scan::records_missing_files(&self.base.folder, self.store())
    }
}
