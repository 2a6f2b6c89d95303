//! The only place that runs git: with deadlines, a closed stdin and one kept `cat-file` process.

mod attributes;
mod blobs;
mod commit;
mod diff;
mod hasher;
mod history;
mod layout;
mod objects;
mod queries;
mod submodules;
mod tracking;
mod trees;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub use blobs::{BLOBS_PER_REQUEST, BlobReaders};
pub use commit::{Commit, Committed};
pub use hasher::BlobHasher;
pub use history::{ChangeSet, FileChange, FileVersion};
pub use layout::Layout;
pub use objects::Object;
pub use queries::CommitWithParents;
pub use trees::TreeEntry;

pub use crate::platform::child::{Output, stop_all};

use crate::model::{Code, Error, Result};
use crate::platform::child::Process;
use crate::platform::replace::OPEN_FILES_ARE_HELD;
use objects::Dialogue;

/// Variables with which an outer git, running us from a hook, would point ours at its own repository.
const REPOSITORY_VARIABLES: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
];

/// How git is run.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The longest that one call may take. A commit, which runs the user's hooks, has longer.
    pub timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10) }
    }
}

/// One worktree. Paths are relative to its root, with `/` between their parts.
pub struct Git {
    layout: Layout,
    settings: Settings,
    objects: Mutex<Option<Dialogue>>,
    /// Whether a read may make a partial clone download what it lacks.
    may_fetch: bool,
    /// In a partial clone, a second handle that may.
    fetching: OnceLock<Option<Box<Git>>>,
    seen: Mutex<Seen>,
}

/// What is taken to hold for the length of one call.
#[derive(Default)]
struct Seen {
    trees: HashMap<String, Option<Arc<trees::Tree>>>,
    submodules: HashMap<String, Option<Arc<Git>>>,
    left_out: Option<BTreeSet<String>>,
    /// A running `check-attr` for each commit, and under `None` for the working tree.
    attributes: HashMap<Option<String>, Dialogue>,
    /// Whether the attribute file `<commit>:<path>` is as the working tree has it.
    same_attributes: HashMap<String, bool>,
    filters: Option<Vec<String>>,
}

impl Git {
    pub fn new(layout: Layout, settings: &Settings) -> Self {
        let (objects, fetching, seen) = Default::default();
        Self { layout, settings: *settings, objects, may_fetch: false, fetching, seen }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets what may have changed since the last call.
    pub fn begin_call(&self) {
        *self.seen() = Seen::default();
        if let Some(Some(fetching)) = self.fetching.get() {
            fetching.begin_call();
        }
    }

    /// Ends the kept processes where their open packs would stop the user's `git gc` and `git fetch`.
    pub fn end_call(&self) {
        if OPEN_FILES_ARE_HELD {
            self.begin_call();
            self.objects.lock().unwrap_or_else(PoisonError::into_inner).take();
            self.fetching.get().into_iter().flatten().for_each(|fetching| fetching.end_call());
        }
    }

    /// Whether this is a partial clone, which may lack the content of any file of an older commit.
    pub fn is_partial(&self) -> bool {
        self.fetching().may_fetch
    }

    /// This worktree, for reads of a revision that the user has named. Only those make a partial clone fetch.
    pub fn fetching(&self) -> &Git {
        let with_fetching = || {
            let config = std::fs::read(self.layout.config_path()).ok()?.to_ascii_lowercase();
            let has = |word: &str| memchr::memmem::find(&config, word.as_bytes()).is_some();
            (!self.may_fetch && (has("promisor") || has("partialclone")))
                .then(|| Box::new(Self { may_fetch: true, ..Self::new(self.layout.clone(), &self.settings) }))
        };
        self.fetching.get_or_init(with_fetching).as_deref().unwrap_or(self)
    }

    /// The worktree that holds the canonical path `dir`. This starts no process.
    pub fn discover(dir: &Path, settings: &Settings) -> Result<Option<Self>> {
        Ok(Layout::discover(dir)?.map(|layout| Self::new(layout, settings)))
    }

    /// Makes `dir` the root of a new repository.
    pub fn init(dir: &Path, settings: &Settings) -> Result<()> {
        let git_dir = dir.join(".git");
        let layout = Layout { root: dir.to_owned(), common_dir: git_dir.clone(), git_dir };
        Self::new(layout, settings).run(&["init", "--quiet"]).map(drop)
    }

    pub fn root(&self) -> &Path {
        &self.layout.root
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Runs git and gives its stdout. Any status but 0 is an error.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let output = self.try_run(args, &[])?;
        if output.succeeded() { Ok(output.stdout) } else { Err(failure(args, &output)) }
    }

    /// Runs git with `input` as its whole stdin, and leaves the status to the caller.
    pub fn try_run(&self, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Output> {
        finish(self.reading_command(), args, input, self.settings.timeout, true)
    }

    /// The object that `name` names, such as an id or `<commit>:<path>`, read if it is no larger than
    /// `max_bytes`.
    pub fn object(&self, name: &str, max_bytes: u64) -> Result<Option<Object>> {
        if name.len() > 8192 || name.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        let mut kept = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let explain = |error| process_error("cat-file", &error, self.settings.timeout);
        let mut reader = kept.take().map_or_else(|| self.start_reader(), Ok).map_err(explain)?;
        match reader.object(name, max_bytes, Instant::now() + self.settings.timeout) {
            Ok(object) => {
                *kept = Some(reader);
                Ok(object)
            }
            // Git dies on some names, such as `@{upstream}` where there is none. If it still works
            // otherwise the name is at fault; if not, this gives its own words for why.
            Err(error) if error.kind() != io::ErrorKind::TimedOut => {
                self.run(&["rev-parse", "--git-dir"]).map(|_| None)
            }
            Err(error) => Err(explain(error)),
        }
    }

    /// The content of the blob that `name` names, if it is one and no larger than `max_bytes`. A partial
    /// clone fetches it.
    pub fn blob(&self, name: &str, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        Ok(self
            .fetching()
            .object(name, max_bytes)?
            .filter(|object| object.kind == "blob")
            .and_then(|blob| blob.bytes))
    }

    fn start_reader(&self) -> io::Result<Dialogue> {
        let mut command = self.reading_command();
        command.args(["cat-file", "--batch"]);
        Dialogue::start(command)
    }

    fn reading_command(&self) -> Command {
        let mut command = self.command();
        command.env("LC_ALL", "C").env("GIT_OPTIONAL_LOCKS", "0");
        if !self.may_fetch {
            // A git too old for the first variable starts its fetch, and finds no protocol allowed.
            command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        }
        command
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(self.root()).env("GIT_TERMINAL_PROMPT", "0");
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        if let Some(parent) = self.root().parent() {
            command.env("GIT_CEILING_DIRECTORIES", parent);
        }
        command
    }
}

/// The id of a blob in a SHA-1 repository, which also serves where there is no repository.
pub fn sha1_blob_id(content: &[u8]) -> String {
    hash_blob::<sha1::Sha1>(content)
}

fn hash_blob<D: sha2::Digest>(content: &[u8]) -> String {
    hex::encode(D::new().chain_update(format!("blob {}\0", content.len())).chain_update(content).finalize())
}

fn finish(
    mut command: Command,
    args: &[impl AsRef<OsStr>],
    input: &[u8],
    timeout: Duration,
    own_group: bool,
) -> Result<Output> {
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    command.args(args).stdin(stdin).stderr(Stdio::piped());
    Process::spawn(&mut command, own_group)
        .and_then(|process| process.finish(input, Instant::now() + timeout))
        .map_err(|error| process_error(&verb(args), &error, timeout))
}

fn verb(args: &[impl AsRef<OsStr>]) -> String {
    args.first().map(|verb| verb.as_ref().to_string_lossy().into_owned()).unwrap_or_default()
}

fn process_error(verb: &str, error: &io::Error, timeout: Duration) -> Error {
    match error.kind() {
        io::ErrorKind::TimedOut => Error::new(
            Code::GitTimeout,
            format!("`git {verb}` did not finish in {} s, and was stopped", timeout.as_secs_f64()),
            "Check that git works here. FIELDBOOK_GIT_TIMEOUT sets the limit, in seconds.",
        ),
        _ => Error::new(
            Code::GitFailed,
            format!("cannot run `git {verb}`: {error}"),
            "Install git, and put it on the PATH.",
        ),
    }
}

/// The error for a git that ran and failed.
pub fn failure(args: &[impl AsRef<OsStr>], output: &Output) -> Error {
    let stdout = String::from_utf8_lossy(&output.stdout);
    let message = if output.stderr.is_empty() { stdout.trim() } else { &output.stderr };
    let message: String = message.chars().take(2000).collect();
    Error::new(
        Code::GitFailed,
        format!("`git {}` failed: {message}", verb(args)),
        "Mend what git reports, then try again.",
    )
}

/// The entries of git's `-z` output. A path that is not UTF-8 cannot be cited, and is left out.
pub fn split_entries(output: &[u8]) -> impl Iterator<Item = &str> {
    output.split(|byte| *byte == 0).filter(|entry| !entry.is_empty()).filter_map(|e| str::from_utf8(e).ok())
}

/// A pathspec for exactly this file or folder.
pub fn literal(path: &str) -> String {
    if path.is_empty() { ".".to_owned() } else { format!(":(literal){path}") }
}
