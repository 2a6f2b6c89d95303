//! The bases that a host keeps open from one call to the next.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use crate::base::{self, Base, Location, Request};
use crate::model::Result;

/// How many bases stay open between calls. Each holds a few file descriptors.
const MOST_KEPT: usize = 8;

/// A call takes these from its host and hands them back when it ends. So a panic, which may leave a base in
/// the middle of something, closes them all.
#[derive(Default)]
pub struct KeptBases {
    bases: HashMap<PathBuf, Base>,
    /// The warnings that each base last gave, so that a server does not repeat them with every reply.
    warned: HashMap<PathBuf, Vec<String>>,
}

impl KeptBases {
    /// Has each base scan its files if that is due. Says how long it is until the next scan.
    pub fn look_ahead(&self) -> Option<Duration> {
        self.bases.values().filter_map(Base::look_ahead).min()
    }

    /// Has the next call give every base's warnings again.
    pub fn forget_warnings(&mut self) {
        self.warned.clear();
    }
}

/// The same bases during a call, which shares each among its readers and writers.
pub struct OpenBases {
    kept: KeptBases,
    in_use: HashMap<PathBuf, Rc<Base>>,
}

impl OpenBases {
    pub fn new(kept: KeptBases) -> Self {
        Self { kept, in_use: HashMap::new() }
    }

    /// Ends the call, and leaves no transaction open.
    pub fn finish(self) -> KeptBases {
        let Self { mut kept, in_use } = self;
        for (dir, base) in in_use {
            base.end_call();
            kept.bases.extend(Rc::into_inner(base).map(|base| (dir, base)));
        }
        if kept.bases.len() > MOST_KEPT {
            kept.bases.clear();
        }
        kept
    }

    /// The base at `location`, which is opened unless one that is open is still the same.
    pub fn open(&mut self, location: &Location, request: &Request) -> Result<Rc<Base>> {
        let base = match self.remove(location).filter(|base| base.is_still(location)) {
            Some(base) => base,
            None => Rc::new(Base::open(location, request)?),
        };
        Ok(self.insert(base))
    }

    /// The base at `location`, up to date. Where its database cannot be written, it is read into memory.
    pub fn read(&mut self, location: &Location, request: &Request) -> Result<Rc<Base>> {
        match self.open(location, request).and_then(|base| base.refresh(request).map(|()| base)) {
            Err(error) if base::is_unwritable(error.code()) => {
                Ok(self.insert(Rc::new(Base::read_into_memory(location, request)?)))
            }
            read => read,
        }
    }

    pub fn remove(&mut self, location: &Location) -> Option<Rc<Base>> {
        self.in_use.remove(&location.dir).or_else(|| self.kept.bases.remove(&location.dir).map(Rc::new))
    }

    fn insert(&mut self, base: Rc<Base>) -> Rc<Base> {
        self.in_use.insert(base.dir().to_owned(), base.clone());
        base
    }

    /// Notes the warnings of the base at `location`, unless they are those that were last noted.
    pub fn warn(&mut self, location: &Location, warnings: Vec<String>, request: &Request) {
        if self.kept.warned.get(&location.dir) != Some(&warnings) {
            warnings.iter().for_each(|warning| request.note(warning));
            self.kept.warned.insert(location.dir.clone(), warnings);
        }
    }
}
