//! What every surface holds: a binding to one project, and the bases that are open in it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::open_bases::KeptBases;
use super::project::Project;
use super::schema::{ALLOW_SECRETS, BUNDLE_PATH};
use super::{Caller, Context, Options, Reply, arguments};
use crate::base::Progress;
use crate::model::Result;

/// A project's memory. Every command is a [call](Fieldbook::call) by its tool name. A call takes the arguments
/// that it has over MCP, and answers as the command line does in a pipe.
///
/// It can be sent to another thread. To share one, put it in a `Mutex`.
pub struct Fieldbook {
    pub(crate) project: Project,
    bases: RefCell<KeptBases>,
}

const _: () = {
    const fn assert_send<T: Send>() {}
    assert_send::<Fieldbook>();
};

impl Fieldbook {
    /// Binds to the project around `options.directory`. Nothing is created until the first write.
    ///
    /// # Errors
    /// If that directory does not exist.
    pub fn open(options: Options) -> Result<Self> {
        Self::bound(options, true, None)
    }

    /// Runs one command. `arguments` is an object, as `contracts/tools.schema.json` describes.
    ///
    /// # Errors
    /// If the call is refused or fails. A refused write has written nothing.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Reply> {
        self.call_as(self.default_caller(), tool, arguments)
    }

    /// The name of every command that [`Fieldbook::call`] takes.
    pub fn tools() -> impl Iterator<Item = &'static str> {
        super::table().map(|definition| definition.spec.tool)
    }

    pub(crate) fn unbound(options: Options, is_long_lived: bool, progress: Option<Progress>) -> Self {
        Self { project: Project::unbound(options, is_long_lived, progress), bases: RefCell::default() }
    }

    pub(crate) fn bound(options: Options, is_long_lived: bool, progress: Option<Progress>) -> Result<Self> {
        let fieldbook = Self::unbound(options, is_long_lived, progress);
        fieldbook.project.bind(&fieldbook.project.options.directory)?;
        Ok(fieldbook)
    }

    pub(crate) fn call_as(&self, caller: Caller, tool: &str, arguments: Value) -> Result<Reply> {
        let definition = super::find(tool)?;
        let mut arguments = arguments::check(definition, arguments)?;
        let bundle = arguments.shift_remove(BUNDLE_PATH).and_then(|path| path.as_str().map(PathBuf::from));
        let allows_secrets = arguments.shift_remove(ALLOW_SECRETS).is_some_and(|allow| allow == true);
        let cx = Context::new(&self.project, self.bases.take(), caller, bundle, allows_secrets);
        let reply = (definition.run)(arguments.into(), &cx);
        let (mut bases, notes) = cx.finish();
        if reply.is_err() && !notes.is_empty() {
            // A refusal has no notes, so the caller has not seen the bases' warnings yet.
            bases.forget_warnings();
        }
        self.bases.replace(bases);
        reply.map(|reply| reply.with_notes(notes))
    }

    /// Runs `work` as one call that is no command, and gives its outcome with its notes.
    pub(crate) fn with_context<T>(&self, work: impl FnOnce(&Context) -> T) -> (T, Vec<String>) {
        let cx = Context::new(&self.project, self.bases.take(), self.default_caller(), None, false);
        let outcome = work(&cx);
        let (bases, notes) = cx.finish();
        self.bases.replace(bases);
        (outcome, notes)
    }

    /// Does what a first call would have to, if there is a base. What goes wrong is left for that call to say.
    pub(crate) fn warm_up(&self) {
        let _ = self.with_context(|cx| {
            let location = cx.location()?;
            location.exists().then(|| cx.base_at(&location).map(drop)).transpose()
        });
        self.bases.borrow_mut().forget_warnings();
    }

    /// Has each open base scan its files if that is due. Says how long it is until the next scan.
    pub(crate) fn look_ahead(&self) -> Option<Duration> {
        let bases = self.bases.take();
        let wait = bases.look_ahead();
        self.bases.replace(bases);
        wait
    }

    fn default_caller(&self) -> Caller {
        Caller::program(self.project.options.actor.clone())
    }
}
