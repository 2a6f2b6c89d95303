//! What a command is given: its base, to read or to write, and the place that it was called from.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::Timestamp;

use super::open_bases::{KeptBases, OpenBases};
use super::project::Project;
use super::{Budget, Caller, Options, Reach, access};
use crate::base::{self, Location, Place, Request, Settings, Snapshot, Tx, Writer};
use crate::model::{Code, Error, Result};

/// One call.
pub struct Context<'a> {
    project: &'a Project,
    caller: Caller,
    request: Rc<Request>,
    bases: RefCell<OpenBases>,
    /// The base that the call or the options name.
    bundle: Option<PathBuf>,
    place: OnceCell<Place>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        project: &'a Project,
        bases: KeptBases,
        caller: Caller,
        bundle: Option<PathBuf>,
        allows_secrets: bool,
    ) -> Self {
        Self {
            project,
            request: Rc::new(Request::new(project.settings.clone(), caller.actor.clone(), allows_secrets)),
            caller,
            bases: RefCell::new(OpenBases::new(bases)),
            bundle: bundle.or_else(|| project.options.bundle.clone()),
            place: OnceCell::new(),
        }
    }

    /// Ends the call. Gives the bases to keep, and the notes for the reply.
    pub(super) fn finish(self) -> (KeptBases, Vec<String>) {
        (self.bases.into_inner().finish(), self.request.take_notes())
    }

    pub fn options(&self) -> &Options {
        &self.project.options
    }

    pub fn settings(&self) -> &Settings {
        &self.project.settings
    }

    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    pub fn request(&self) -> &Rc<Request> {
        &self.request
    }

    /// How much the reply may hold.
    pub fn budget(&self) -> Budget {
        self.caller.budget
    }

    pub fn now(&self) -> Timestamp {
        self.request.now()
    }

    /// Adds a diagnostic to the reply.
    pub fn note(&self, note: impl Into<String>) {
        self.request.note(note);
    }

    /// Binds a server that was started outside any project.
    pub fn bind(&self, directory: &Path) -> Result<()> {
        self.project.bind(directory)
    }

    /// The bound project, derived again for this call, in the worktree where the caller works.
    pub fn place(&self) -> Result<&Place> {
        if let Some(place) = self.place.get() {
            return Ok(place);
        }
        let place = self.follow_caller(self.project.place()?);
        Ok(self.place.get_or_init(|| place))
    }

    /// An independent base is in no other worktree, and one made there would be deleted with it.
    fn follow_caller(&self, bound: Place) -> Place {
        let Some(followed) = bound.in_other_worktree(&self.caller.directories) else { return bound };
        match bound.discover(self.options().new_base) {
            Ok(base) if base.is_independent() => {
                self.note(format!(
                    "The base {} has a repository of its own, so it serves every worktree. Citations are \
                     checked against {}, not {}.",
                    base.dir.display(),
                    bound.root.display(),
                    followed.root.display()
                ));
                bound
            }
            _ => followed,
        }
    }

    /// Where this call's base is, or would be. One that git has and the disk lacks is refused.
    pub fn location(&self) -> Result<Location> {
        let location = self.find_location()?;
        if let Ok(place) = self.place() {
            base::check_none_is_left_out(place, &location, &self.settings().git)?;
        }
        Ok(location)
    }

    fn find_location(&self) -> Result<Location> {
        let Some(path) = &self.bundle else { return self.place()?.discover(self.options().new_base) };
        let place = match self.place() {
            Err(error) if error.code() == Code::Unbound && path.is_absolute() => None,
            place => Some(place?),
        };
        let location = match place {
            Some(place) => place.bundle(path)?,
            None => Place::around(path)?.bundle(path)?,
        };
        if self.caller.reach == Reach::Project {
            access::check_reach(self, place, &location)?;
        }
        Ok(location)
    }

    /// This call's base, up to date, for reading. Where there is none it reads as empty.
    pub fn base(&self) -> Result<Rc<Snapshot>> {
        let location = self.location()?;
        if location.is_named && !location.exists() {
            let message = format!("there is no base at {}", location.dir.display());
            return Err(Error::new(
                Code::NoBase,
                message,
                "Check the path, or make a base there with a write or `init`.",
            ));
        }
        self.base_at(&location)
    }

    /// Any base, up to date, for reading. The caller has checked that it may be reached.
    pub fn base_at(&self, location: &Location) -> Result<Rc<Snapshot>> {
        let mut bases = self.bases.borrow_mut();
        let base = bases.read(location, &self.request)?;
        if !self.settings().is_hook {
            bases.warn(location, base::warnings(&base)?, &self.request);
        }
        Ok(Rc::new(Snapshot::new(base, self.request.clone())))
    }

    /// This call's base, for changing. It may not exist.
    pub fn writer(&self) -> Result<Writer> {
        let location = self.location()?;
        access::check_not_frozen(self, &location)?;
        self.writer_at(&location)
    }

    fn writer_at(&self, location: &Location) -> Result<Writer> {
        let mut bases = self.bases.borrow_mut();
        let mut base = bases.open(location, &self.request)?;
        if base.exists() && !base.is_on_disk() {
            bases.remove(location);
            base = bases.open(location, &self.request)?;
        }
        Ok(Writer::new(base, self.request.clone()))
    }

    /// Runs `rules` under the writer lock, and makes what they emit durable. The first write makes the
    /// base, after a dry run has shown that it will not be refused.
    pub fn write<T>(&self, rules: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        let mut writer = self.writer()?;
        if !writer.exists() {
            let (outcome, writes) = writer.dry_run(&rules)?;
            if !writes {
                return Ok(outcome);
            }
            self.request.take_notes();
            base::init(writer.location(), false, None, &self.settings().git)?;
            writer = self.writer_at(writer.location())?;
        }
        let outcome = writer.write(rules)?;
        // The write stands whatever this finds.
        if let Ok(warnings) = writer.warnings() {
            self.bases.borrow_mut().warn(writer.location(), warnings, &self.request);
        }
        Ok(outcome)
    }

    /// Closes the base, so that its database can be moved.
    pub fn close(&self, location: &Location) {
        self.bases.borrow_mut().remove(location);
    }
}
