//! What every surface holds: a binding to one project, and the bases that are open in it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;

use super::schema::{ALLOW_SECRETS, BUNDLE_PATH};
use super::{Budget, Context, Options, Reply, arguments};
use crate::base::{self, Base, Binding, Location, Place, Progress, Settings};
use crate::git;
use crate::model::{Code, Error, Result, ids};

/// How many bases stay open between calls. Each holds a few file descriptors.
const OPEN_BASES: usize = 8;

/// Who reads the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// The library, or the CLI in a pipe.
    Program,
    Terminal,
    Mcp,
}

/// A project's memory. Every command is a [call](Fieldbook::call) by its tool name, with the arguments
/// and the result that it has over MCP.
pub struct Fieldbook {
    pub(super) options: Options,
    pub(super) surface: Surface,
    pub(super) budget: Cell<Budget>,
    pub(super) settings: Rc<Settings>,
    binding: OnceCell<Binding>,
    bases: RefCell<HashMap<PathBuf, Rc<Base>>>,
    /// The warnings that each base last gave, so that a server does not repeat them with every reply.
    warned: RefCell<HashMap<PathBuf, Vec<String>>>,
}

impl Fieldbook {
    /// Binds to the project around `options.directory`. Nothing is created until the first write.
    ///
    /// # Errors
    /// If that directory does not exist.
    pub fn open(options: Options) -> Result<Self> {
        let fieldbook = Self::unbound(options, Surface::Program, true, None);
        fieldbook.bind(&fieldbook.options.directory)?;
        Ok(fieldbook)
    }

    /// Runs one command. `arguments` is an object, as `contracts/tools.schema.json` describes.
    ///
    /// # Errors
    /// If the call is refused or fails. A refused write has written nothing.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let entry = super::find(tool)?;
        let mut arguments = arguments::check(entry, arguments)?;
        let bundle = arguments.shift_remove(BUNDLE_PATH).and_then(|path| path.as_str().map(PathBuf::from));
        self.settings
            .allows_secrets
            .set(arguments.shift_remove(ALLOW_SECRETS).is_some_and(|allow| allow == true));
        let reply = self.with_context(bundle, |cx| (entry.run)(arguments.into(), cx));
        let notes = self.take_notes();
        if reply.is_err() && !notes.is_empty() {
            // A refusal carries no notes, so a base's warnings are still owed.
            self.warned.borrow_mut().clear();
        }
        reply.map(|reply| reply.with_notes(notes))
    }

    /// The name of every command that [`Fieldbook::call`] takes.
    pub fn tools() -> impl Iterator<Item = &'static str> {
        super::table().map(|entry| entry.spec.tool)
    }

    pub(crate) fn unbound(
        options: Options,
        surface: Surface,
        is_long_lived: bool,
        progress: Option<Progress>,
    ) -> Self {
        let fixed = options.now.and_then(|now| Timestamp::try_from(now).ok());
        let settings = Rc::new(Settings {
            clock: Box::new(move || fixed.unwrap_or_else(Timestamp::now)),
            actor: RefCell::new(options.actor.clone()),
            session_id: ids::random_id("S"),
            git: git::Settings { timeout: options.git_timeout },
            is_long_lived,
            is_inside_git_commit: options.is_inside_git_commit,
            allows_secrets: Cell::new(false),
            progress,
            notes: RefCell::default(),
        });
        Self {
            options,
            surface,
            budget: Cell::default(),
            settings,
            binding: OnceCell::new(),
            bases: Default::default(),
            warned: Default::default(),
        }
    }

    /// Binds to the project around `directory`, once. Naming the same project again is no error.
    pub(crate) fn bind(&self, directory: &Path) -> Result<()> {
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

    pub(crate) fn is_bound(&self) -> bool {
        self.binding.get().is_some()
    }

    /// Names the writer after an MCP client.
    pub(crate) fn act_for_client(&self, client: &str) {
        self.settings.actor.replace(format!("mcp:{client}/{}", self.settings.session_id));
    }

    /// Sets how much the replies to the next calls may hold.
    pub(crate) fn set_budget(&self, budget: Budget) {
        self.budget.set(budget);
    }

    /// Runs `work` as one call: it sees one state of each base, and leaves no transaction open.
    pub(crate) fn with_context<T>(
        &self,
        bundle: Option<PathBuf>,
        work: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let outcome = work(&Context::new(self, bundle.or_else(|| self.options.bundle.clone())));
        let mut bases = self.bases.borrow_mut();
        bases.values().for_each(|base| base.store().end_snapshot());
        if bases.len() > OPEN_BASES {
            bases.clear();
        }
        outcome
    }

    /// Does what a first call would have to, if there is a base. What goes wrong is left for that call to say.
    pub(crate) fn warm_up(&self) {
        let _ = self.with_context(None, |cx| {
            let location = cx.location()?;
            location.exists().then(|| self.read_base(&location)).transpose()
        });
    }

    /// Has each open base look at its files if that is due. Says how long it is until the next one is.
    pub(crate) fn look_ahead(&self) -> Option<Duration> {
        self.bases.borrow().values().filter_map(|base| base.look_ahead()).min()
    }

    /// The diagnostics that have gathered since they were last taken.
    pub(crate) fn take_notes(&self) -> Vec<String> {
        self.settings.notes.take()
    }

    /// Closes every base, as after a panic that may have left one in the middle of something.
    pub(crate) fn close_bases(&self) {
        self.bases.borrow_mut().clear();
    }

    pub(super) fn place(&self) -> Result<Place> {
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

    /// The base at `location`, kept from an earlier call if it is still the same one.
    pub(super) fn open_base(&self, location: &Location) -> Result<Rc<Base>> {
        let kept = self.bases.borrow_mut().remove(&location.dir).filter(|base| base.is_still(location));
        let open = || Base::open(location.clone(), self.settings.clone()).map(Rc::new);
        Ok(self.keep(kept.map_or_else(open, Ok)?))
    }

    /// The base at `location`, up to date. Where its database cannot be written, it is read into memory.
    pub(super) fn read_base(&self, location: &Location) -> Result<Rc<Base>> {
        match self.open_base(location).and_then(|base| base.refresh().map(|()| base)) {
            Err(error) if base::is_unwritable(error.code()) => {
                let base = self.keep(Rc::new(Base::open_in_memory(location.clone(), self.settings.clone())?));
                base.refresh().map(|()| base)
            }
            read => read,
        }
    }

    fn keep(&self, base: Rc<Base>) -> Rc<Base> {
        self.bases.borrow_mut().insert(base.dir().to_owned(), base.clone());
        base
    }

    pub(super) fn forget_base(&self, location: &Location) {
        self.bases.borrow_mut().remove(&location.dir);
    }

    /// Passes on what is wrong with a base's text, unless that is what was last passed on.
    pub(super) fn warn_of(&self, base: &Base) -> Result<()> {
        let warnings = base.warnings()?;
        if self.warned.borrow_mut().insert(base.dir().to_owned(), warnings.clone()).as_ref()
            != Some(&warnings)
        {
            warnings.into_iter().for_each(|warning| base.note(warning));
        }
        Ok(())
    }
}
