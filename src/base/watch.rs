//! Spares a long-lived host from looking at every file for every call.
//!
//! On Linux the kernel names the files that changed, and a call only drains that queue. Where it
//! cannot, a scan of every file holds for most of a second, and a server that is waiting for a call
//! renews it. The log is looked at for every call.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use super::names::{LOG_LAYOUT, SEGMENTS};
use crate::model::fault;
use crate::platform::stamp::signature_of;
use crate::platform::watch::FolderWatcher;

const POLL_INTERVAL: Duration = Duration::from_millis(900);

/// A scan between calls comes this long after the last scan began, and so ends before that one runs out.
const LOOK_AHEAD_INTERVAL: Duration = Duration::from_millis(700);

/// Slower scans would keep a core or a network busy, so only a call makes them.
const SLOWEST_LOOK_AHEAD: Duration = Duration::from_millis(150);

pub enum Changes {
    /// No other file has changed. Paths are from the base's folder.
    Only(BTreeSet<String>),
    /// Every file must be looked at.
    Unknown,
}

pub struct Watch {
    is_wanted: bool,
    may_ask_kernel: bool,
    /// When every file was last scanned.
    scanned: Option<Instant>,
    /// How long that took.
    took: Duration,
    /// The signature of the segments folder at that time.
    segments: (std::path::PathBuf, i64),
    queue: Option<FolderWatcher>,
}

impl Watch {
    pub fn new(is_wanted: bool) -> Self {
        let may_ask_kernel = is_wanted && fault::point("watch:kernel").is_ok();
        let (scanned, took, segments, queue) = Default::default();
        Self { is_wanted, may_ask_kernel, scanned, took, segments, queue }
    }

    /// What has changed since the last time that this was asked.
    pub fn changes(&mut self) -> Changes {
        let names = match (self.scanned, &mut self.queue) {
            (None, _) => None,
            (Some(_), Some(queue)) => queue.drain().filter(|names| !names.contains(LOG_LAYOUT)),
            (Some(scanned), None) => {
                let has_same_segments = signature_of(&self.segments.0) == self.segments.1;
                (scanned.elapsed() < POLL_INTERVAL && has_same_segments).then(BTreeSet::new)
            }
        };
        names.map_or(Changes::Unknown, Changes::Only)
    }

    /// Whether a file can change without [`Watch::changes`] saying so at once.
    pub fn is_polling(&self) -> bool {
        self.is_wanted && self.queue.is_none()
    }

    /// How long it is until a scan between calls is due, if one would spare a call its own.
    pub fn next_scan(&self) -> Option<Duration> {
        let scanned = self.scanned.filter(|_| self.is_polling() && self.took <= SLOWEST_LOOK_AHEAD)?;
        Some(LOOK_AHEAD_INTERVAL.saturating_sub(scanned.elapsed()))
    }

    /// Forgets what was reported, because it was not acted on.
    pub fn forget_scan(&mut self) {
        self.scanned = None;
    }

    /// Called as a scan of every file begins.
    pub fn restart(&mut self, base: &Path) {
        if self.is_wanted {
            let segments = base.join(SEGMENTS);
            self.segments = (segments.clone(), signature_of(&segments));
            self.scanned = Some(Instant::now());
            self.queue =
                self.queue.take().or_else(|| self.may_ask_kernel.then(|| FolderWatcher::new(base))?);
        }
    }

    /// Called as that scan ends.
    pub fn end_scan(&mut self) {
        self.took = self.scanned.map_or(Duration::ZERO, |scanned| scanned.elapsed());
    }

    /// Called for each folder before it is listed, so that no change falls between the two.
    pub fn add(&mut self, folder: &Path, prefix: &str) {
        self.queue.take_if(|queue| !queue.add(folder, prefix));
    }
}
