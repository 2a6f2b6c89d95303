//! Evaluates checks against the project's files. A check comes with a clone, so it runs no command, and
//! its time and memory are bounded.

mod counts;
mod files;
mod pattern;
mod tally;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

pub use counts::CountsFile;

use super::workspace::Workspace;
use crate::model::check::{Check, CheckResult, CheckState, Checks};
use crate::model::paths::{self, PathPattern};
use crate::model::{Code, Error, Result};
use pattern::LinePattern;
use tally::{Counter, Tally};

/// How long all the checks of one call may take together.
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MOST_CHECKS: usize = 100;
const PLACES_SHOWN: usize = 5;

/// Evaluates each check once. Keep one for a call: it takes the files not to change. It does no I/O until
/// it is given a check.
pub struct Checker<'a> {
    workspace: &'a Workspace,
    counts_file: Option<CountsFile>,
    time_left: Cell<Duration>,
    counter: OnceCell<Result<RefCell<Counter>>>,
    tallies: RefCell<HashMap<Check, Result<Tally>>>,
}

impl<'a> Checker<'a> {
    pub fn new(workspace: &'a Workspace, counts_file: Option<CountsFile>) -> Self {
        let (counter, tallies) = Default::default();
        Self { workspace, counts_file, time_left: TIME_LIMIT.into(), counter, tallies }
    }

    /// Gives the checks another time limit. Those that it cuts short are `unknown`.
    pub fn within(self, limit: Duration) -> Self {
        self.time_left.set(limit);
        self
    }

    /// Evaluates many checks in one pass over the files. It changes no result.
    pub fn prepare<'c>(&self, checks: impl IntoIterator<Item = &'c Check>) {
        let mut tallies = self.tallies.borrow_mut();
        let new: BTreeSet<&Check> = checks.into_iter().filter(|check| !tallies.contains_key(check)).collect();
        if new.is_empty() {
            return;
        }
        let new = Vec::from_iter(new);
        let found = match self.counter() {
            Ok(counter) => self.timed(|deadline| counter.borrow_mut().tally(self.workspace, &new, deadline)),
            Err(error) => new.iter().map(|_| Err(error.clone())).collect(),
        };
        tallies.extend(new.into_iter().cloned().zip(found));
    }

    /// The places in files that `comes_first` picks, such as those just edited, are given first.
    pub fn result(&self, check: &Check, comes_first: impl Fn(&str) -> bool) -> CheckResult {
        self.evaluate(check, comes_first).unwrap_or_else(|error| CheckResult::unknown(Some(check), &error))
    }

    /// As [`Checker::result`], for all the checks of an item.
    pub fn results(&self, checks: &Checks, comes_first: impl Fn(&str) -> bool) -> Vec<CheckResult> {
        self.prepare(checks.readable());
        let unreadable = |error| CheckResult::unknown(None, error);
        checks
            .iter()
            .map(|check| check.map_or_else(unreadable, |check| self.result(check, &comes_first)))
            .collect()
    }

    /// The files in which a check counts anything, with how much. `None` unless all were searched.
    pub fn counts_by_file(&self, check: &Check) -> Option<HashMap<String, usize>> {
        self.prepare([check]);
        let (tallies, counter) = (self.tallies.borrow(), self.counter().ok()?.borrow());
        let tally = tallies[check].as_ref().ok().filter(|tally| tally.unsearched.is_none())?;
        Some(
            tally
                .counted
                .iter()
                .map(|(file, count)| (counter.files.path(*file).to_owned(), *count))
                .collect(),
        )
    }

    /// Refuses a check that could not be evaluated in any project.
    pub fn validate(check: &Check) -> Result<()> {
        check.validate()?;
        check.paths.iter().chain(&check.except).try_for_each(|glob| PathPattern::new(glob).map(drop))?;
        check.pattern.as_deref().map_or(Ok(()), LinePattern::validate)
    }

    /// Refuses the checks of a write unless all of them hold.
    pub fn require(&self, checks: &[Check]) -> Result<()> {
        if checks.len() > MOST_CHECKS {
            let fact =
                format!("there are {} checks, and one statement takes {MOST_CHECKS} at most", checks.len());
            return Err(Error::new(Code::LimitExceeded, fact, "Split the statement."));
        }
        Error::gather(checks.iter().filter_map(|check| Self::validate(check).err()).collect())?;
        self.prepare(checks);
        let refusal = |check| match self.evaluate(check, |_| false) {
            Ok(result) if result.state == CheckState::Holds => None,
            Ok(result) if result.count.is_none() => Some(Error::new(
                Code::CheckFailed,
                result.reason,
                "Globs start at the project's root, and only `**` crosses folders. Ignored files, links and \
                 submodules are left out.",
            )),
            Ok(result) => Some(Error::new(
                Code::CheckFailed,
                format!("a check does not hold: {result}"),
                "Correct the statement or the code. Name files that are rightly exempt under `except`.",
            )),
            Err(error) => Some(error),
        };
        Error::gather(checks.iter().filter_map(refusal).collect())
    }

    fn evaluate(&self, check: &Check, comes_first: impl Fn(&str) -> bool) -> Result<CheckResult> {
        self.prepare([check]);
        let tallies = self.tallies.borrow();
        let tally = tallies[check].as_ref().map_err(Error::clone)?;
        let count = tally.count();
        let result = |state, count, places, reason| CheckResult {
            check: Some(check.clone()),
            state,
            count,
            places,
            reason,
            hint: None,
        };
        if tally.files_covered == 0 && !self.forbids_files(check) {
            return Ok(result(
                CheckState::Violated,
                None,
                Vec::new(),
                format!("no file is covered by {}", check.scope()),
            ));
        }
        // A file that was not searched can only raise the count.
        if let Some(error) = &tally.unsearched
            && !check.exceeds(count)
            && (check.max.is_some() || check.falls_short(count))
        {
            return Err(error.clone());
        }
        if !check.exceeds(count) && !check.falls_short(count) {
            return Ok(result(CheckState::Holds, Some(count), Vec::new(), check.describe_count(count)));
        }
        let counter = self.counter()?.borrow();
        let mut files: Vec<usize> = tally.counted.iter().map(|(file, _)| *file).collect();
        files.sort_by_key(|file| !comes_first(counter.files.path(*file)));
        let places =
            self.timed(|deadline| counter.places(self.workspace, check, &files, PLACES_SHOWN, deadline));
        Ok(result(CheckState::Violated, Some(count), places, check.describe_count(count)))
    }

    /// "No such files" holds by covering none. The folders that it looks in must exist, or a slip in a name
    /// would hold for ever.
    fn forbids_files(&self, check: &Check) -> bool {
        let looks_in_a_folder = |glob: &String| {
            let fixed = paths::fixed_part(glob);
            let parent = fixed.rsplit_once('/').map_or("", |(parent, _)| parent);
            self.workspace.is_folder(if paths::has_wildcard(glob) { &fixed } else { parent })
        };
        check.pattern.is_none() && check.max == Some(0) && check.paths.iter().all(looks_in_a_folder)
    }

    fn counter(&self) -> Result<&RefCell<Counter>> {
        let list = || Counter::new(self.workspace, self.counts_file.clone()).map(RefCell::new);
        self.counter.get_or_init(list).as_ref().map_err(Error::clone)
    }

    fn timed<T>(&self, work: impl FnOnce(Instant) -> T) -> T {
        let deadline = Instant::now() + self.time_left.get();
        let outcome = work(deadline);
        self.time_left.set(deadline.saturating_duration_since(Instant::now()));
        outcome
    }
}
