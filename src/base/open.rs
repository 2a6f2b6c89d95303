//! Opening a base, and keeping its store up to date with its files.

use std::cell::{LazyCell, OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::file_cache::cached;
use super::folder::{Folder, SCRATCH};
use super::intake::Intake;
use super::location::Location;
use super::names::{LOG, SEGMENTS};
use super::request::Request;
use super::scan::{ChangedFiles, Scan};
use super::trust::TrustCheck;
use super::watch::Watch;
use super::{checkout, create};
use crate::code::Workspace;
use crate::git::{self, Git};
use crate::model::{Code, Error, Result};
use crate::platform::stamp::Identity;
use crate::store::{self, Lock, MigrationStep, Store};

/// Where a base's store is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StoreKind {
    /// There is no base yet, and the store is empty.
    Absent,
    /// The store is this process's alone: a draft, or in memory because `.local/` cannot be written.
    Private,
    /// The store is this `memory.db`.
    Disk(Identity),
}

/// What a host keeps open between calls. It holds nothing of any call: a call reads it through a
/// `Snapshot`, and changes it through a `Writer`.
pub struct Base {
    pub(super) folder: Folder,
    pub(super) store: Store,
    /// The code that citations point into.
    pub(super) workspace: Workspace,
    pub(super) watch: RefCell<Watch>,
    store_kind: StoreKind,
    git_user: OnceCell<Option<String>>,
}

impl Base {
    /// Opens the base at `location`. If there is none it reads as empty, and nothing is created.
    pub fn open(location: &Location, request: &Request) -> Result<Self> {
        if location.exists() { Self::open_on_disk(location, request) } else { Self::empty(location, request) }
    }

    /// A base that reads as empty, whatever is at `location`.
    pub fn empty(location: &Location, request: &Request) -> Result<Self> {
        Ok(Self::new(folder_at(location, request), Store::in_memory()?, StoreKind::Absent, request))
    }

    /// As [`Base::open`], for a base that need not be more than its `.local/` folder.
    pub fn open_on_disk(location: &Location, request: &Request) -> Result<Self> {
        let folder = folder_at(location, request);
        folder.check_trust()?;
        create::local_folder(location)?;
        if !location.database().exists() {
            Self::make_database(location, request)?;
        }
        let store = Store::open(&location.database())?;
        Ok(Self::new(folder, store, StoreKind::Disk(Identity::of(&location.database())), request))
    }

    /// Reads the text into a new database, unless another process has done so while this one waited.
    fn make_database(location: &Location, request: &Request) -> Result<()> {
        let _lock = location.lock()?;
        if location.database().exists() {
            return Ok(());
        }
        let (draft, store) = store::DraftStore::begin(&location.database())?;
        let base = Self::with_private_store(location, store, request);
        base.refresh(request)?;
        draft.put_in_place(base.store)
    }

    /// Reads a base into a store in memory. It is up to date, and cannot be written.
    pub fn read_into_memory(location: &Location, request: &Request) -> Result<Self> {
        let base = Self::with_private_store(location, Store::in_memory()?, request);
        base.refresh(request).map(|()| base)
    }

    pub(super) fn with_private_store(location: &Location, store: Store, request: &Request) -> Self {
        Self::new(folder_at(location, request), store, StoreKind::Private, request)
    }

    fn new(folder: Folder, store: Store, store_kind: StoreKind, request: &Request) -> Self {
        let Location { dir, root, .. } = folder.location();
        let git = |layout: &git::Layout| Arc::new(Git::new(layout.clone(), folder.git_settings()));
        let workspace = Workspace::new(root.clone(), folder.location().layout().map(git), dir.clone());
        let watch = RefCell::new(Watch::new(request.settings.is_long_lived));
        Self { folder, store, workspace, watch, store_kind, git_user: OnceCell::new() }
    }

    /// Git's `user.name` in this project, as it was when it was first needed.
    pub(super) fn git_user(&self) -> Option<&str> {
        let find = || {
            let git = self.workspace.git()?;
            let answer = LazyCell::new(|| git.setting("user.name"));
            let ask = || (*answer).clone();
            let known = cached(self.folder.location(), "user.json", String::new(), || git.rule_files(), ask);
            // A name may since have been set in a file that did not exist, and so is not watched.
            known.ok().flatten().or_else(|| ask().ok()?)
        };
        self.git_user.get_or_init(find).as_deref()
    }

    /// Whether this value is still the base that is at `location`. If not, open the base again.
    pub fn is_still(&self, location: &Location) -> bool {
        location.is_same(self.folder.location())
            && match self.store_kind {
                StoreKind::Absent => !location.exists(),
                StoreKind::Private => location.exists(),
                StoreKind::Disk(database) => {
                    location.exists()
                        && database == Identity::of(&location.database())
                        && self.store.is_as_opened()
                }
            }
    }

    pub fn dir(&self) -> &Path {
        self.folder.dir()
    }

    pub fn exists(&self) -> bool {
        self.store_kind != StoreKind::Absent
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.store_kind, StoreKind::Disk(_))
    }

    /// Brings the store up to date with the text, and starts a read transaction for what follows.
    pub fn refresh(&self, request: &Request) -> Result<()> {
        self.workspace.begin_call();
        self.store.begin_snapshot()?;
        let is_filled = || Ok::<_, Error>(self.store.files_digest()?.is_some());
        if !(request.settings.is_hook && self.is_on_disk() && is_filled()?) {
            return self.scan_and_take_in(request);
        }
        // A folder's signature changes when a file in it is added, removed or replaced.
        let signs = || Ok(vec![self.dir().to_owned(), self.dir().join(LOG), self.dir().join(SEGMENTS)]);
        let key = self.store.generation().to_owned();
        cached(self.folder.location(), "scanned.json", key, signs, || self.scan_and_take_in(request))?;
        self.store.cache_few_pages()
    }

    fn scan_and_take_in(&self, request: &Request) -> Result<()> {
        if let Some(changed_files) = self.find_changes()? {
            self.store.end_snapshot();
            let _lock = self.lock().inspect_err(|_| self.forget_scan())?;
            self.take_in(changed_files, request)?;
            self.store.begin_snapshot()?;
        }
        self.check_is_checked_out()
    }

    /// As [`Base::refresh`], for a caller that holds the writer lock. It leaves no transaction open.
    pub(super) fn catch_up(&self, request: &Request) -> Result<()> {
        self.store.begin_snapshot()?;
        let changed_files = self.find_changes();
        self.store.end_snapshot();
        changed_files?.map_or(Ok(()), |changed_files| self.take_in(changed_files, request))?;
        self.check_is_checked_out()
    }

    /// Ends the read transaction, so that it cannot hold up another process's checkpoint.
    pub fn end_call(&self) {
        self.store.end_snapshot();
        self.workspace.git().into_iter().for_each(Git::end_call);
    }

    /// Between calls, scans the files if that is due. Says how long it is until the next scan.
    pub fn look_ahead(&self) -> Option<Duration> {
        self.scan().look_ahead()
    }

    /// `None` if the store is up to date.
    fn find_changes(&self) -> Result<Option<ChangedFiles>> {
        if !self.exists() {
            return Ok(None);
        }
        let digest = self.store.files_digest()?;
        self.folder.check_trust()?;
        let changed_files = self.scan().changed_files(digest).inspect_err(|_| self.forget_scan())?;
        Ok(Some(changed_files).filter(|changed_files| !changed_files.is_empty() || digest.is_none()))
    }

    pub(super) fn take_in(&self, changed_files: ChangedFiles, request: &Request) -> Result<()> {
        if self.is_on_disk() {
            let _ = std::fs::remove_file(self.folder.location().local().join(SCRATCH));
        }
        Intake { folder: &self.folder, store: &self.store, watch: &self.watch, request }
            .take_in(changed_files)
    }

    fn scan(&self) -> Scan<'_> {
        Scan { folder: &self.folder, store: &self.store, watch: &self.watch }
    }

    /// Makes the next call look at every file, where the last look may be incomplete or out of date.
    pub(super) fn forget_scan(&self) {
        self.watch.borrow_mut().forget_scan();
    }

    fn check_is_checked_out(&self) -> Result<()> {
        if self.exists() { checkout::check_is_checked_out(&self.folder, &self.store) } else { Ok(()) }
    }

    pub(super) fn check_log_is_present(&self) -> Result<()> {
        if self.exists() { checkout::check_log_is_present(&self.folder, &self.store) } else { Ok(()) }
    }

    /// The writer lock. A private store needs none.
    pub(super) fn lock(&self) -> Result<Option<Lock>> {
        self.is_on_disk().then(|| self.folder.location().lock()).transpose()
    }
}

fn folder_at(location: &Location, request: &Request) -> Folder {
    Folder::new(location.clone(), &request.settings)
}

/// The state of each migration in the database at `location`. This changes nothing.
pub fn migration_steps(location: &Location, git: &git::Settings) -> Result<Vec<MigrationStep>> {
    TrustCheck::default().check(location, git)?;
    store::migration_steps(&location.database())
}

/// Whether a read that failed with this code can be served from a store in memory instead.
pub fn is_unwritable(code: Code) -> bool {
    matches!(code, Code::Io | Code::ReadOnly)
}
