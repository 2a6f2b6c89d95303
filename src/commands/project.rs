//! The project that a host serves, and how it was told to serve it.

use std::cell::OnceCell;
use std::path::Path;

use jiff::Timestamp;

use super::options::Options;
use crate::base::{Binding, Place, Progress, Settings};
use crate::git;
use crate::model::{Code, Error, Result, ids};

pub struct Project {
    pub options: Options,
    pub settings: Settings,
    binding: OnceCell<Binding>,
}

impl Project {
    pub fn unbound(options: Options, is_long_lived: bool, progress: Option<Progress>) -> Self {
        let settings = Settings {
            fixed_time: options.now.and_then(|now| Timestamp::try_from(now).ok()),
            session_id: ids::random_id("S"),
            git: git::Settings { timeout: options.git_timeout },
            is_long_lived,
            is_inside_git_commit: options.is_inside_git_commit,
            is_hook: options.is_hook,
            progress,
        };
        Self { options, settings, binding: OnceCell::new() }
    }

    /// Binds to the project around `directory`, once. Naming the same project again is no error.
    pub fn bind(&self, directory: &Path) -> Result<()> {
        let home = self.options.home.as_deref();
        let place =
            Place::of(directory, home).map_err(|error| error.with_hint("Name a folder of the project."))?;
        let bound = self.binding.get_or_init(|| Binding::new(&place, home)).root();
        if bound == place.root {
            return Ok(());
        }
        Err(Error::new(
            Code::BindingChanged,
            format!("this server is bound to {}, not to {}", bound.display(), place.root.display()),
            "Start a server in the other project. For another worktree of this one, pass its base as `bundlePath`.",
        ))
    }

    /// `None` until it is bound.
    pub fn root(&self) -> Option<&Path> {
        self.binding.get().map(Binding::root)
    }

    /// The bound place as it is now.
    pub fn place(&self) -> Result<Place> {
        let binding = self.binding.get().ok_or_else(|| {
            Error::new(
                Code::Unbound,
                "this server was not started in a project, and has created nothing",
                "Call get_project_info with `workspace` set to the project's absolute path, or start it as \
                 `fieldbook mcp --workspace <path>`.",
            )
        })?;
        binding.derive(&self.settings.git)
    }
}
