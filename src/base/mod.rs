//! An open base: finds and binds it, takes in changed text, and owns the one write path.
//!
//! What a base shows is the events in this checkout's log plus its working copies. The database only
//! indexes that text: every call first notices what changed ([`Base::refresh`]), and every write is
//! in the log before it is acknowledged ([`Base::write`]).

mod append;
mod archive;
mod as_of;
mod attributes;
mod baselines;
mod binding;
mod carriage;
mod checkout;
mod create;
mod disk;
mod export;
mod foreign;
mod health;
mod intake;
mod listing;
mod location;
mod memo;
mod mend;
mod ownership;
mod pages;
mod publish;
mod record_files;
mod scan;
mod syncer;
mod trust;
mod versions;
mod watch;
mod write;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use jiff::Timestamp;

pub use archive::Archive;
pub use baselines::LateBaselines;
pub use binding::{Binding, BindingReceipt};
pub use create::{LogLayout, init};
pub use export::Synced;
pub use health::{Problem, Severity, check_store};
pub use location::{DEFAULT_FOLDER, Location, Place, STRAUSS_FOLDER, resolve};
pub use publish::Published;
pub use versions::{BaseDiff, PageState, Versions};
pub use write::Tx;

use crate::code::Workspace;
use crate::git::{self, Git};
use crate::model::{Code, Result, offenders};
use crate::platform::stamp::Identity;
use crate::store::{self, Lock, Store};

/// Told of long work: what it is, how much is done, and how much there is.
pub type Progress = Box<dyn Fn(&str, u64, u64)>;

/// What the program that hosts a base passes in.
pub struct Settings {
    pub clock: Box<dyn Fn() -> Timestamp>,
    pub actor: RefCell<String>,
    pub session_id: String,
    pub git: git::Settings,
    /// A host that makes many calls watches the folder, and so need not look at every file for each.
    pub is_long_lived: bool,
    /// `git commit` runs its hooks while it holds the index, and it changes no file meanwhile.
    pub is_inside_git_commit: bool,
    /// Whether the present call may write what looks like a secret.
    pub allows_secrets: Cell<bool>,
    pub progress: Option<Progress>,
    /// Diagnostics of the present call.
    pub notes: RefCell<Vec<String>>,
}

/// Where a base's store is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Residence {
    /// There is no base yet, and the store is empty.
    Absent,
    /// The store is this process's alone: a draft, or in memory because `.local/` cannot be written.
    Private,
    /// The store is this `memory.db`.
    Disk(Identity),
}

pub struct Base {
    location: Location,
    settings: Rc<Settings>,
    store: Store,
    residence: Residence,
    workspace: Workspace,
    guard: trust::Guard,
    watch: RefCell<watch::Watch>,
    syncer: syncer::Syncer,
    /// Whether a commit of this base is under way, whose own sync must not queue behind it.
    is_committing: Cell<bool>,
}

/// What a rule that reads is given.
pub type Snapshot = Base;

impl Base {
    /// Opens the base at `location`. If there is none it reads as empty, and nothing is created.
    pub fn open(location: Location, settings: Rc<Settings>) -> Result<Self> {
        if !location.exists() {
            return Self::empty(location, settings);
        }
        Self::open_on_disk(location, settings)
    }

    /// A base that reads as empty, whatever is at `location`.
    pub fn empty(location: Location, settings: Rc<Settings>) -> Result<Self> {
        Self::with_store(location, settings, Store::in_memory()?, Residence::Absent)
    }

    /// As [`Base::open`], for a base that need not be more than its `.local/` folder.
    pub fn open_on_disk(location: Location, settings: Rc<Settings>) -> Result<Self> {
        let guard = trust::Guard::default();
        guard.check(&location, &settings.git)?;
        create::local_folder(&location)?;
        if !location.database().exists() {
            Self::make_database(&location, &settings)?;
        }
        let store = Store::open(&location.database())?;
        let residence = Residence::Disk(Identity::of(&location.database()));
        Ok(Self { guard, ..Self::with_store(location, settings, store, residence)? })
    }

    /// Reads the text into a new database, unless another process has done so while this one waited.
    fn make_database(location: &Location, settings: &Rc<Settings>) -> Result<()> {
        let _lock = location.lock()?;
        if location.database().exists() {
            return Ok(());
        }
        let (draft, store) = store::DraftStore::begin(&location.database())?;
        let base = Self::with_store(location.clone(), settings.clone(), store, Residence::Private)?;
        base.refresh()?;
        draft.put_in_place(base.store)
    }

    /// Opens a base for reading only, with a store that is built in memory.
    pub fn open_in_memory(location: Location, settings: Rc<Settings>) -> Result<Self> {
        Self::with_store(location, settings, Store::in_memory()?, Residence::Private)
    }

    fn with_store(
        location: Location,
        settings: Rc<Settings>,
        store: Store,
        residence: Residence,
    ) -> Result<Self> {
        let git = location
            .repository
            .clone()
            .ok()
            .flatten()
            .map(|layout| std::sync::Arc::new(Git::new(layout, &settings.git)));
        let workspace = Workspace::new(location.root.clone(), git, location.dir.clone());
        let watch = RefCell::new(watch::Watch::new(settings.is_long_lived));
        let (guard, syncer, is_committing) = Default::default();
        Ok(Self { location, settings, store, residence, workspace, guard, watch, syncer, is_committing })
    }

    /// Whether this value still stands for what is at `location`. If not, open the base again.
    pub fn is_still(&self, location: &Location) -> bool {
        location.is_same(&self.location)
            && match self.residence {
                Residence::Absent => !location.exists(),
                Residence::Private => location.exists(),
                Residence::Disk(database) => {
                    location.exists()
                        && database == Identity::of(&location.database())
                        && self.store.is_as_opened()
                }
            }
    }

    pub fn exists(&self) -> bool {
        self.residence != Residence::Absent
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.residence, Residence::Disk(_))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The code that this base's citations point into.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn dir(&self) -> &Path {
        &self.location.dir
    }

    pub fn now(&self) -> Timestamp {
        (self.settings.clock)()
    }

    pub fn actor(&self) -> String {
        self.settings.actor.borrow().clone()
    }

    /// Names this process or server, for as long as it lives.
    pub fn session_id(&self) -> &str {
        &self.settings.session_id
    }

    /// Whether the host is a server, which makes many calls.
    pub fn is_long_lived(&self) -> bool {
        self.settings.is_long_lived
    }

    /// Adds a diagnostic to the reply of the present call.
    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), self.settings.notes.borrow_mut());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Reports long work to whoever is watching.
    pub fn progress(&self, work: &str, done: u64, total: u64) {
        if let Some(report) = &self.settings.progress {
            report(work, done, total);
        }
    }

    /// What a reader should know about text that could not be taken in.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let mut warnings = self.log_copy_warnings()?;
        if let Err(absent) = self.check_log_is_present() {
            warnings.push(format!("Answers are incomplete: {absent}. {}", absent.hint()));
        }
        let log = self.store.log_health()?;
        if let Some(first) = self.store.log_faults(usize::from(log.malformed > 0))?.first() {
            warnings.push(format!(
                "{} log line(s) cannot be read and are kept as they are; the first is {}:{}, because {}. \
                 `fieldbook log` lists them.",
                log.malformed, first.file, first.line, first.reason
            ));
        }
        if log.unknown > 0 {
            warnings.push(format!(
                "{} event(s) have an unknown key or operation and are kept as they are. \
                 A newer Fieldbook may have written them.",
                log.unknown
            ));
        }
        if !log.twins.is_empty() {
            warnings.push(format!(
                "Different log lines share the id {}; the one with the lower digest is served.",
                offenders(&log.twins)
            ));
        }
        let unserved: Vec<String> = self.store.unserved_files()?.iter().map(health::describe_file).collect();
        if !unserved.is_empty() {
            warnings.push(format!(
                "Passed over: {}. Where the log has the record, that is served, and `fieldbook sync` \
                 writes the file afresh.",
                offenders(&unserved)
            ));
        }
        Ok(warnings)
    }

    /// The writer lock. A private store needs none.
    fn lock(&self) -> Result<Option<Lock>> {
        self.is_on_disk().then(|| self.location.lock()).transpose()
    }
}

/// Whether a read that failed with this code can be served from a store in memory instead.
pub fn is_unwritable(code: Code) -> bool {
    matches!(code, Code::Io | Code::ReadOnly)
}
