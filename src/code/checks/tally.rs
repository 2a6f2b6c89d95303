//! Counts for many checks at once, reading each file at most once and only if it has changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::counts::{Counts, CountsFile};
use super::files::Files;
use super::pattern::{Interrupted, LinePattern, too_large};
use crate::code::workspace::Workspace;
use crate::model::check::Check;
use crate::model::cited::{LineRange, Location};
use crate::model::{Code, Error, Result};
use crate::platform::parallel;

/// These two bound the memory: so many patterns are compiled at once, and so much text is held.
const PATTERNS_AT_ONCE: usize = 128;
const TEXT_BYTES_AT_ONCE: usize = 8 << 20;

/// What one check counted.
#[derive(Default)]
pub struct Tally {
    pub files_covered: usize,
    /// The files in which anything was counted, in order, each with how much.
    pub counted: Vec<(usize, usize)>,
    /// Why the first of the files that were not searched was not.
    pub unsearched: Option<Error>,
}

impl Tally {
    pub fn count(&self) -> usize {
        self.counted.iter().map(|(_, count)| count).sum()
    }
}

/// Saves its counts when it is dropped.
pub struct Counter {
    pub files: Files,
    counts: Counts,
    counts_file: Option<CountsFile>,
    /// Each file's slot in `counts`.
    slots: Vec<Option<usize>>,
}

/// Why a search failed: for a file, for a pattern, or for one in the other.
#[derive(Default)]
struct Failures<'c> {
    files: HashMap<usize, Error>,
    patterns: HashMap<&'c str, Error>,
    long_lines: HashSet<(&'c str, usize)>,
}

impl Counter {
    pub fn new(workspace: &Workspace, counts_file: Option<CountsFile>) -> Result<Self> {
        let files = Files::list(workspace)?;
        Ok(Self {
            counts: Counts::load(counts_file.as_ref(), files.total()),
            counts_file,
            slots: vec![None; files.total()],
            files,
        })
    }

    /// One tally for each check, or why it cannot be evaluated at all.
    pub fn tally(
        &mut self,
        workspace: &Workspace,
        checks: &[&Check],
        deadline: Instant,
    ) -> Vec<Result<Tally>> {
        let mut tallies = Vec::new();
        for checks in checks.chunks(PATTERNS_AT_ONCE) {
            let mut cover = |check: &Check| match Instant::now() < deadline {
                true => check.validate().and_then(|()| self.files.covered_by(workspace, check)),
                false => Err(out_of_time()),
            };
            let covered: Vec<Result<Vec<usize>>> = checks.iter().map(|check| cover(check)).collect();
            let mut wanted: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
            for (check, files) in checks.iter().zip(&covered) {
                if let (Some(pattern), Ok(files)) = (&check.pattern, files) {
                    let unsearched = self.unsearched(pattern, files);
                    wanted.entry(pattern).or_default().extend(unsearched);
                }
            }
            let failures = self.search(workspace, wanted, deadline);
            tallies.extend(
                checks.iter().zip(covered).map(|(check, files)| self.add_up(check, &files?, &failures)),
            );
        }
        tallies
    }

    fn unsearched(&mut self, pattern: &str, files: &[usize]) -> Vec<usize> {
        for &file in files {
            if self.slots[file].is_none() {
                self.slots[file] = Some(self.counts.slot(self.files.version(file)));
            }
        }
        let known = self.counts.of(pattern);
        let is_known =
            |file: usize| known.zip(self.slots[file]).is_some_and(|(known, slot)| known.get(slot).is_some());
        files.iter().copied().filter(|file| !is_known(*file)).collect()
    }

    fn search<'c>(
        &mut self,
        workspace: &Workspace,
        wanted: BTreeMap<&'c str, Vec<usize>>,
        deadline: Instant,
    ) -> Failures<'c> {
        let (mut failures, mut compiled) = (Failures::default(), Vec::new());
        let mut patterns_by_file: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (text, mut files) in
            wanted.into_iter().filter(|(_, files)| !files.is_empty() && Instant::now() < deadline)
        {
            match LinePattern::new(text) {
                Ok(pattern) => {
                    files.sort();
                    files.dedup();
                    files
                        .iter()
                        .for_each(|file| patterns_by_file.entry(*file).or_default().push(compiled.len()));
                    compiled.push((text, pattern));
                }
                Err(error) => _ = failures.patterns.insert(text, error),
            }
        }
        let mut waiting = patterns_by_file.into_iter().take_while(|_| Instant::now() < deadline).peekable();
        while waiting.peek().is_some() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some((file, patterns)) = waiting.next_if(|_| bytes < TEXT_BYTES_AT_ONCE) {
                match self.files.read(workspace, file) {
                    Ok(source) => {
                        bytes += source.as_ref().map_or(0, |source| source.text().len());
                        batch.push((file, source, patterns));
                    }
                    Err(error) => _ = failures.files.insert(file, error),
                }
            }
            let found = Mutex::new(Vec::new());
            parallel::for_each(&batch, |(file, source, patterns)| {
                let text = source.as_ref().map_or("", |source| source.text());
                let count =
                    |&index: &usize| (compiled[index].0, *file, compiled[index].1.count(text, deadline));
                let counts: Vec<_> = patterns.iter().map(count).collect();
                found.lock().unwrap_or_else(PoisonError::into_inner).extend(counts);
            });
            for (pattern, file, count) in found.into_inner().unwrap_or_else(PoisonError::into_inner) {
                match (count, self.slots[file]) {
                    (Ok(count), Some(slot)) => self.counts.insert(pattern, slot, count),
                    (Err(Interrupted::LineTooLong), _) => _ = failures.long_lines.insert((pattern, file)),
                    (Err(Interrupted::PatternTooLarge), _) => {
                        _ = failures.patterns.insert(pattern, too_large(pattern))
                    }
                    _ => {}
                }
            }
        }
        failures
    }

    fn add_up(&self, check: &Check, files: &[usize], failures: &Failures) -> Result<Tally> {
        let mut tally = Tally { files_covered: files.len(), ..Tally::default() };
        let Some(pattern) = check.pattern.as_deref() else {
            return Ok(Tally { counted: files.iter().map(|file| (*file, 1)).collect(), ..tally });
        };
        failures.patterns.get(pattern).cloned().map_or(Ok(()), Err)?;
        let known = self.counts.of(pattern);
        for &file in files {
            match known.zip(self.slots[file]).and_then(|(known, slot)| known.get(slot)) {
                Some(0) => {}
                Some(count) => tally.counted.push((file, count as usize)),
                None => {
                    _ = tally.unsearched.get_or_insert_with(|| self.why_unsearched(pattern, file, failures))
                }
            }
        }
        Ok(tally)
    }

    fn why_unsearched(&self, pattern: &str, file: usize, failures: &Failures) -> Error {
        if failures.long_lines.contains(&(pattern, file)) {
            let fact = format!("{} has a line that is too long for this pattern", self.files.path(file));
            return Error::new(
                Code::LimitExceeded,
                fact,
                "Name it under `except`, or use a shorter pattern.",
            );
        }
        failures.files.get(&file).cloned().unwrap_or_else(out_of_time)
    }

    /// The first `most` lines, or files, that a check counts in `files`.
    pub fn places(
        &self,
        workspace: &Workspace,
        check: &Check,
        files: &[usize],
        most: usize,
        deadline: Instant,
    ) -> Vec<Location> {
        let pattern = check.pattern.as_deref().filter(|_| !files.is_empty() && Instant::now() < deadline);
        let (pattern, mut places) = (pattern.and_then(|text| LinePattern::new(text).ok()), Vec::new());
        for &file in files {
            if places.len() >= most {
                break;
            }
            let at = |line_range| Location { file_path: self.files.path(file).to_owned(), line_range };
            let lines = pattern.as_ref().and_then(|pattern| {
                Some(pattern.first_lines(
                    self.files.read(workspace, file).ok()??.text(),
                    most - places.len(),
                    deadline,
                ))
            });
            match lines.filter(|lines| !lines.is_empty()) {
                Some(lines) => {
                    places.extend(lines.into_iter().map(|line| at(Some(LineRange::new(line, line)))))
                }
                None => places.push(at(None)),
            }
        }
        places
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        self.counts_file.iter().for_each(|file| self.counts.save(file));
    }
}

fn out_of_time() -> Error {
    let hint = "Call again, since the counts so far are kept. If that is not enough, give narrower `paths`.";
    Error::new(Code::LimitExceeded, "the time for checks ran out", hint)
}
