//! What a host passes in, so that the library never reads the environment.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// How to open a [`Fieldbook`](crate::Fieldbook). Make one with [`Options::new`], then set its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A directory of the project. The base is looked for from here up to the worktree's root.
    pub directory: PathBuf,
    /// The base to use instead, unless a call names one with `bundlePath`.
    pub bundle: Option<PathBuf>,
    /// Who is writing, such as `human:ops` or `agent:nightly`.
    pub actor: String,
    /// The user's home folder, for their own pins and host set-up. With `None` neither is read.
    pub home: Option<PathBuf>,
    /// The longest that one git call may take.
    pub git_timeout: Duration,
    /// A fixed time to use instead of the system's clock.
    pub now: Option<SystemTime>,
    /// Where the user's pin manifest is, if not under `home`.
    pub(crate) user_root: Option<PathBuf>,
    /// Bases outside the project that a server may use.
    pub(crate) allowed_bundles: Vec<PathBuf>,
    pub(crate) is_inside_git_commit: bool,
    /// See [`crate::base::Settings::is_hook`].
    pub(crate) is_hook: bool,
    /// Where the first write makes a base, from the project's root.
    pub(crate) new_base: &'static str,
    /// What setting a host up needs besides the project and the home folder.
    pub(crate) machine: crate::setup::Machine,
}

impl Options {
    /// The defaults for the project around `directory`.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self {
            directory: directory.into(),
            bundle: None,
            actor: "unknown".into(),
            home: None,
            git_timeout: crate::git::Settings::default().timeout,
            now: None,
            user_root: None,
            allowed_bundles: Vec::new(),
            is_inside_git_commit: false,
            is_hook: false,
            new_base: crate::base::DEFAULT_FOLDER,
            machine: Default::default(),
        }
    }
}
