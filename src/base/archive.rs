//! Reads the events of another base without changing it: no file there is created, locked or touched.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::location::DEFAULT_FOLDER;
use super::names::{LOCAL, LOG, SEGMENTS};
use crate::format::log::{self, EventLine, Line, Lines};
use crate::model::{Code, Error, Event, IoContext, Result, offenders};
use crate::platform::links::RealPath;
use crate::store::{self, DatabaseCopy};

const DATABASE: &str = "memory.db";

/// What an archived base holds.
pub struct Archive {
    pub events: Vec<Event>,
    /// The ids of the findings that it has other signs of: a file, or a line that cannot be applied.
    pub named_findings: Vec<String>,
}

impl Archive {
    /// `source` is a base, a project that has one, a log or a `memory.db`. `own` is the reader's base.
    pub fn read(source: &Path, own: &Path) -> Result<Self> {
        let source = source.real_path().map_err(|cause| no_archive(source, &cause.to_string()))?;
        let source = Some(source.join(DEFAULT_FOLDER)).filter(|base| base.is_dir()).unwrap_or(source);
        let own = own.real_path().unwrap_or_else(|_| own.to_owned());
        if [own.join(LOG), own.join(SEGMENTS), own.join(LOCAL), own.join(LOCAL).join(DATABASE), own]
            .contains(&source)
        {
            let hint = "Move the old base aside first, and give its new path as `source`.";
            return Err(Error::invalid(format!("{} is this very base", source.display()), hint));
        }
        let mut lines = Collected::default();
        let files = files_of(&source)?;
        files.iter().try_for_each(|file| lines.read(file))?;
        if files.is_empty() || (lines.by_id.is_empty() && !lines.malformed.is_empty()) {
            return Err(no_archive(&source, "it holds no log and no database"));
        }
        if !lines.malformed.is_empty() {
            return Err(Error::new(
                Code::Unreadable,
                format!(
                    "a finding could be lost in the archive's unreadable lines: {}",
                    offenders(&lines.malformed)
                ),
                "Mend or remove those lines in a copy of the archive, and carry from that.",
            ));
        }
        let unapplied = lines.by_id.values().filter(|line| line.event.is_none());
        let mut named_findings: Vec<String> = unapplied
            .filter_map(|line| Some(line.entry.concept_id.strip_prefix("finding:")?.to_owned()))
            .collect();
        let stem = |file: PathBuf| Some(file.file_stem()?.to_str()?.to_owned());
        named_findings.extend(listed(&source.join("findings"), "md").into_iter().filter_map(stem));
        Ok(Self { events: lines.by_id.into_values().filter_map(|line| line.event).collect(), named_findings })
    }
}

/// The files that hold the events. The log is the truth where there is one.
fn files_of(source: &Path) -> Result<Vec<PathBuf>> {
    if source.is_file() {
        return Ok(vec![source.to_owned()]);
    }
    let mut logs = [listed(source, "jsonl"), listed(&source.join(SEGMENTS), "jsonl")].concat();
    logs.retain(|file| file.is_file());
    let databases = [source.join(LOCAL).join(DATABASE), source.join(DATABASE)];
    Ok(if logs.is_empty() {
        databases.into_iter().filter(|file| file.is_file()).take(1).collect()
    } else {
        logs
    })
}

fn listed(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn no_archive(source: &Path, why: &str) -> Error {
    let hint = "Give the folder of an archived base, its `log.jsonl` or its `memory.db`.";
    Error::new(Code::NoBase, format!("{} is no archived base: {why}", source.display()), hint)
}

#[derive(Default)]
struct Collected {
    by_id: BTreeMap<String, EventLine>,
    malformed: Vec<String>,
}

impl Collected {
    fn read(&mut self, path: &Path) -> Result<()> {
        if let Some(copy) = DatabaseCopy::of(path)? {
            let keep = |line| {
                self.keep(line);
                Ok(())
            };
            return store::read_lines(&copy.path(), keep).map_err(|error| no_archive(path, error.message()));
        }
        let mut lines = Lines::new(BufReader::new(File::open(path).context("read", path)?));
        while let Some((number, line)) = lines.read().context("read", path)? {
            match log::parse(line) {
                Line::Event(line) => self.keep(*line),
                Line::Malformed(why) if why != log::CONFLICT_MARKER => {
                    self.malformed.push(format!("{}:{number}", path.display()))
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Of two lines with one id the lower digest wins, as it did in the archive.
    fn keep(&mut self, line: EventLine) {
        match self.by_id.entry(line.id.clone()) {
            Entry::Vacant(free) => drop(free.insert(line)),
            Entry::Occupied(mut taken) if line.sha256 < taken.get().sha256 => drop(taken.insert(line)),
            Entry::Occupied(_) => {}
        }
    }
}
