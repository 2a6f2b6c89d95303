//! What one call brings to a base, and the notes that it takes away.

use std::cell::RefCell;
use std::sync::Arc;

use jiff::Timestamp;

use crate::git;

/// Told of long work: what it is, how much is done, and how much there is.
pub type Progress = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

/// What is the same for every call of the program that hosts a base.
#[derive(Clone)]
pub struct Settings {
    /// A time to use instead of the system's clock.
    pub fixed_time: Option<Timestamp>,
    /// Names this process or server, for as long as it lives.
    pub session_id: String,
    pub git: git::Settings,
    /// A host that makes many calls watches the folder, and so need not look at every file for each.
    pub is_long_lived: bool,
    /// `git commit` runs its hooks while it holds the index, and it changes no file meanwhile.
    pub is_inside_git_commit: bool,
    /// A hook runs for every file that an agent reads, so it scans the record files only if the folder or the
    /// log has changed. It may then miss a record that was edited in place. Its reply has no place for notes.
    pub is_hook: bool,
    pub progress: Option<Progress>,
}

/// One call. Nothing in it outlives the call, so nothing can leak into the next.
pub struct Request {
    pub settings: Settings,
    /// Who is writing.
    pub actor: String,
    /// Whether the call may write what looks like a secret.
    pub allows_secrets: bool,
    notes: RefCell<Vec<String>>,
}

impl Request {
    pub fn new(settings: Settings, actor: String, allows_secrets: bool) -> Self {
        Self { settings, actor, allows_secrets, notes: RefCell::default() }
    }

    pub fn now(&self) -> Timestamp {
        self.settings.fixed_time.unwrap_or_else(Timestamp::now)
    }

    /// Adds a diagnostic to the reply, once.
    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), self.notes.borrow_mut());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }

    /// Reports long work to whoever is watching. An empty `work` says that it is over.
    pub fn progress(&self, work: &str, done: u64, total: u64) {
        if let Some(report) = &self.settings.progress {
            report(work, done, total);
        }
    }
}
