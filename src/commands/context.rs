//! What a command is given: its base, to read or to write, and the place that it was called from.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::Timestamp;

use super::{Budget, Fieldbook, Options, Surface, access};
use crate::base::{self, Base, Location, Place, Settings, Tx};
use crate::model::{Code, Error, Result};

/// One call.
pub struct Context<'a> {
    host: &'a Fieldbook,
    bundle: Option<PathBuf>,
    place: OnceCell<Place>,
}

impl<'a> Context<'a> {
    pub(super) fn new(host: &'a Fieldbook, bundle: Option<PathBuf>) -> Self {
        Self { host, bundle, place: OnceCell::new() }
    }

    pub fn options(&self) -> &Options {
        &self.host.options
    }

    pub fn settings(&self) -> &Rc<Settings> {
        &self.host.settings
    }

    pub fn surface(&self) -> Surface {
        self.host.surface
    }

    /// How much the reply may hold.
    pub fn budget(&self) -> Budget {
        self.host.budget.get()
    }

    pub fn now(&self) -> Timestamp {
        (self.settings().clock)()
    }

    /// Adds a diagnostic to the reply.
    pub fn note(&self, note: impl Into<String>) {
        self.settings().notes.borrow_mut().push(note.into());
    }

    /// Binds a server that was started outside any project.
    pub fn bind(&self, directory: &Path) -> Result<()> {
        self.host.bind(directory)
    }

    /// The bound project, derived again for this call.
    pub fn place(&self) -> Result<&Place> {
        if let Some(place) = self.place.get() {
            return Ok(place);
        }
        self.host.place().map(|place| self.place.get_or_init(|| place))
    }

    /// Where this call's base is, or would be. One that git has and the disk lacks is refused.
    pub fn location(&self) -> Result<Location> {
        let location = self.find_location()?;
        if let Ok(place) = self.place() {
            place.check_none_is_left_out(&location, &self.settings().git)?;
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
        if self.surface() == Surface::Mcp {
            access::check_reach(self, place, &location)?;
        }
        Ok(location)
    }

    /// This call's base, up to date, for reading. Where there is none it reads as empty.
    pub fn base(&self) -> Result<Rc<Base>> {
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
    pub fn base_at(&self, location: &Location) -> Result<Rc<Base>> {
        let base = self.host.read_base(location)?;
        self.host.warn_of(&base)?;
        Ok(base)
    }

    /// This call's base, for work that takes the writer lock itself. It may not exist.
    pub fn base_to_change(&self) -> Result<Rc<Base>> {
        let location = self.location()?;
        access::check_not_frozen(self, &location)?;
        let base = self.host.open_base(&location)?;
        if base.exists() && !base.is_on_disk() {
            self.host.forget_base(&location);
            return self.host.open_base(&location);
        }
        Ok(base)
    }

    /// Runs `rules` under the writer lock, and makes what they emit durable. The first write makes the
    /// base, after a rehearsal has shown that it will not be refused.
    pub fn write<T>(&self, rules: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        let mut base = self.base_to_change()?;
        if !base.exists() {
            let (outcome, writes) = base.rehearse(&rules)?;
            if !writes {
                return Ok(outcome);
            }
            self.host.take_notes();
            base::init(base.location(), false, None, &self.settings().git)?;
            base = self.host.open_base(base.location())?;
        }
        let outcome = base.write(rules)?;
        // The write stands whatever this finds.
        let _ = base.store().begin_snapshot().and_then(|()| self.host.warn_of(&base));
        base.store().end_snapshot();
        Ok(outcome)
    }

    /// Closes the base, so that its database can be moved.
    pub fn close(&self, location: &Location) {
        self.host.forget_base(location);
    }
}
