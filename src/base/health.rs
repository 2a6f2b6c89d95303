//! What `doctor` checks of a base's store and files, and how it mends them.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use super::disk::{self, Durability};
use super::pages::StalePages;
use super::record_files::file_name;
use super::scan::LOG;
use super::{Base, Location, LogLayout, Settings};
use crate::format::log;
use crate::model::record::FileState;
use crate::model::{Code, Error, IoContext, Result, offenders};
use crate::store::{self, FileFault};

/// How many malformed lines are reported one by one.
const LINES_REPORTED: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ProblemSeverity")]
pub enum Severity {
    /// Something cannot be read or trusted. `doctor` exits 1.
    Damage,
    Warning,
    Advice,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Damage => "damage",
            Self::Warning => "warning",
            Self::Advice => "advice",
        }
    }
}

/// Something wrong, with its repair.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "StoreProblem")]
pub struct Problem {
    pub check: &'static str,
    pub severity: Severity,
    pub problem: String,
    pub repair: String,
    /// Whether `--fix` has just mended it.
    pub fixed: bool,
}

impl Problem {
    pub fn new(
        check: &'static str,
        severity: Severity,
        problem: impl Into<String>,
        repair: impl Into<String>,
    ) -> Self {
        Self { check, severity, problem: problem.into(), repair: repair.into(), fixed: false }
    }

    fn refusal(error: &Error) -> Self {
        Self::new("store", Severity::Damage, error.message(), error.hint())
    }
}

pub fn describe_file((id, state, fault): &(String, FileState, Option<FileFault>)) -> String {
    match fault {
        Some(FileFault { line, reason }) => format!("{}:{line} ({reason})", file_name(id)),
        None => format!("{} ({})", file_name(id), state.as_str()),
    }
}

/// Checks the base at `location`, even if its store refuses to open, and with `fix` mends what it can.
pub fn check_store(location: &Location, settings: &Rc<Settings>, fix: bool) -> Result<Vec<Problem>> {
    if !location.exists() {
        return Ok(Vec::new());
    }
    let mut problems = Vec::new();
    let mut opened = open_sound(location, settings);
    if let Some(error) = opened.as_ref().err().filter(|error| fix && store::is_damaged(error)) {
        let _lock = location.lock()?;
        let (aside, is_whole) = store::salvage(&location.database())?;
        let lost = if is_whole {
            ""
        } else {
            " Not all of it can be read, so `recover` may list fewer events than before."
        };
        let repair = format!("Rebuilt from the log. The damaged file is now {}.{lost}", aside.display());
        problems.push(Problem { repair, fixed: true, ..Problem::refusal(error) });
    }
    if !problems.is_empty() {
        opened = open_sound(location, settings);
    }
    let base = match opened {
        Ok(base) => base,
        Err(error) if error.code() == Code::Untrusted => return Ok(vec![Problem::refusal(&error)]),
        Err(error) => {
            let severity =
                if super::is_unwritable(error.code()) { Severity::Warning } else { Severity::Damage };
            problems.push(Problem { severity, ..Problem::refusal(&error) });
            let base = Base::open_in_memory(location.clone(), settings.clone())?;
            base.refresh()?;
            base
        }
    };
    let mut found = base.problems()?;
    if fix && base.is_on_disk() && found.iter().any(|problem| problem.repair == FIX) {
        base.mend(&found)?;
        let left = base.problems()?;
        let is_left = |found: &Problem| left.iter().any(|other| other.problem == found.problem);
        found.retain(|problem| !is_left(problem) && problem.repair == FIX);
        found.iter_mut().for_each(|problem| problem.fixed = true);
        found.extend(left);
    }
    problems.extend(found);
    Ok(problems)
}

fn open_sound(location: &Location, settings: &Rc<Settings>) -> Result<Base> {
    let base = Base::open_on_disk(location.clone(), settings.clone())?;
    base.store.begin_snapshot()?;
    base.store.check_integrity()?;
    base.store.end_snapshot();
    base.refresh()?;
    Ok(base)
}

const FIX: &str = "Run `fieldbook doctor --fix`.";

impl Base {
    fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = self.derived_problems()?;
        problems.extend(self.log_problems()?);
        problems.extend(self.file_problems()?);
        problems.extend(self.page_problems()?);
        for key in self.store.contested()? {
            let sides = self.store.entity(key.kind, &key.id)?.map(|entity| entity.sides).unwrap_or_default();
            let sides: Vec<&String> = sides.iter().map(|side| &side.event).collect();
            let repair =
                format!("Run `fieldbook resolve {key} --side <event>` with one of {}.", offenders(&sides));
            problems.push(Problem::new(
                "contested",
                Severity::Warning,
                format!("{key} is contested"),
                repair,
            ));
        }
        let attributes = disk::if_found(disk::read(&self.dir().join(".gitattributes"), 0)).ok();
        let attributes =
            attributes.map(|found| String::from_utf8_lossy(&found.unwrap_or_default()).into_owned());
        if self.store.visible_events()? > 0
            && attributes.is_none_or(|found| !self.location.missing_attributes(&found).is_empty())
        {
            let problem = ".gitattributes lacks the rules that let the log and the pages merge";
            problems.push(Problem::new("attributes", Severity::Warning, problem, FIX));
        }
        if let Ok(Some(rule)) = self.other_merge_rule() {
            problems.push(Problem::new(
                "attributes",
                Severity::Advice,
                format!("a rule of yours makes the log's merge attribute `{rule}`, so a merge may stop or drop events"),
                "Give `log.jsonl` the attribute `merge=union`, or run `fieldbook init --log segments`.",
            ));
        }
        if self.are_line_ends_refused().unwrap_or(false) {
            let problem = "with `core.safecrlf`, `git add` refuses the LF line ends of new records";
            problems.push(Problem::new("attributes", Severity::Warning, problem, FIX));
        }
        if self.is_log_ignored().unwrap_or(false) {
            let problem = "git ignores the log, so no commit carries the events";
            problems.push(Problem::new("attributes", Severity::Damage, problem, FIX));
        }
        if let Err(error) = self.location.storage() {
            problems.push(Problem::new("repository", Severity::Warning, error.message(), error.hint()));
        }
        if let Some(advice) = self.layout_advice() {
            problems.push(Problem::new(
                "layout",
                Severity::Advice,
                advice,
                "Run `fieldbook init --log segments`.",
            ));
        }
        Ok(problems)
    }

    /// Why this base would be better off with segments, if it would.
    pub fn layout_advice(&self) -> Option<String> {
        let origin = self.location.storage().ok()??.origin()?;
        (!origin.starts_with('/') && LogLayout::of(self.dir()) == LogLayout::Single).then(|| {
            format!(
                "{origin} is a hosted remote, and a merge made there ignores the log's `merge=union` rule"
            )
        })
    }

    /// Builds a second store from the text, and compares.
    fn derived_problems(&self) -> Result<Vec<Problem>> {
        if !self.is_on_disk() {
            return Ok(Vec::new());
        }
        self.store.end_snapshot();
        let _lock = self.lock()?;
        self.catch_up()?;
        let rebuilt = Base::open_in_memory(self.location.clone(), self.settings.clone())?;
        rebuilt.refresh()?;
        Ok(match self.store.tables_unlike(&rebuilt.store)?.as_slice() {
            [] => Vec::new(),
            tables => {
                let problem = format!("these derived tables differ from a rebuild: {}", offenders(tables));
                vec![Problem::new("derived", Severity::Damage, problem, FIX)]
            }
        })
    }

    fn log_problems(&self) -> Result<Vec<Problem>> {
        let (mut problems, health) = (Vec::new(), self.store.log_health()?);
        let mut add =
            |severity, problem: String, repair| problems.push(Problem::new("log", severity, problem, repair));
        for fault in self.store.log_faults(LINES_REPORTED)? {
            let by_hand = "Correct or delete that line by hand. The other lines are read.";
            let repair =
                if fault.reason == log::CONFLICT_MARKER && fault.file == LOG { FIX } else { by_hand };
            add(
                Severity::Damage,
                format!("{}:{} cannot be read: {}", fault.file, fault.line, fault.reason),
                repair,
            );
        }
        if health.malformed > LINES_REPORTED {
            let problem = format!("{} lines in all cannot be read", health.malformed);
            add(Severity::Damage, problem, "`fieldbook log` lists them.");
        }
        if !health.twins.is_empty() {
            let problem = format!("different lines share the id {}", offenders(&health.twins));
            add(Severity::Damage, problem, "Delete the line that was altered; `git log -p` shows which.");
        }
        if health.unknown > 0 {
            let problem = format!("{} event(s) have an unknown key or operation", health.unknown);
            add(Severity::Warning, problem, "Upgrade Fieldbook. The lines are kept as they are.");
        }
        for copy in self.store.log_copies()? {
            let problem =
                format!("{} is a copy of the log, which lacks {} of its events", copy.file, copy.missing);
            match copy.missing {
                0 => add(Severity::Advice, problem, "Delete the copy."),
                _ => add(
                    Severity::Damage,
                    problem,
                    "Bring them back with `fieldbook recover`, then delete the copy.",
                ),
            }
        }
        for refusal in
            [self.check_log_is_present(), self.check_git_sees_log()].into_iter().filter_map(Result::err)
        {
            problems.push(Problem::new("log", Severity::Damage, refusal.message(), refusal.hint()));
        }
        Ok(problems)
    }

    fn file_problems(&self) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        let (working, unserved): (Vec<_>, Vec<_>) =
            self.store.unclean_files()?.into_iter().partition(|(_, state, _)| *state == FileState::Working);
        for file in &unserved {
            let (severity, repair) = match self.store.record(&file.0)? {
                Some(_) => (Severity::Warning, FIX),
                None => (Severity::Damage, "Correct that file by hand, or move it out of the base."),
            };
            problems.push(Problem::new(
                "files",
                severity,
                format!("passed over: {}", describe_file(file)),
                repair,
            ));
        }
        let missing = self.records_missing_files()?;
        if !missing.is_empty() {
            let names: Vec<String> = missing.iter().map(|id| file_name(id)).collect();
            let problem = format!("the log holds records whose files are missing: {}", offenders(&names));
            problems.push(Problem::new("files", Severity::Warning, problem, FIX));
        }
        if !working.is_empty() {
            let problem =
                format!("{} record file(s) are working copies, and not yet in the log", working.len());
            problems.push(Problem::new("files", Severity::Advice, problem, "Run `fieldbook sync`."));
        }
        Ok(problems)
    }

    fn page_problems(&self) -> Result<Vec<Problem>> {
        let StalePages { findings, orphans, summaries } = self.stale_pages()?;
        let kinds = [
            (
                findings,
                Severity::Warning,
                "these pages disagree with the log, so they were edited, or committed without their events",
                FIX,
            ),
            (
                orphans,
                Severity::Warning,
                "these pages are of findings that the log does not hold",
                "Commit the events from the clone that wrote them, or see `fieldbook recover`. If the finding \
                 is not wanted, delete its page.",
            ),
            (summaries, Severity::Advice, "these pages are behind the log", "Run `fieldbook sync`."),
        ];
        let found = kinds.into_iter().filter(|(names, ..)| !names.is_empty());
        let problem = |(names, severity, fact, repair): (Vec<String>, _, _, _)| {
            Problem::new("pages", severity, format!("{fact}: {}", offenders(&names)), repair)
        };
        Ok(found.map(problem).collect())
    }

    fn mend(&self, problems: &[Problem]) -> Result<()> {
        let needs = |check| problems.iter().any(|problem| problem.check == check && problem.repair == FIX);
        let lock = self.lock_for_writing()?;
        if needs("derived") {
            let transaction = self.store.begin()?;
            self.store.forget_text()?;
            transaction.commit()?;
            self.watch.borrow_mut().lose_track();
        }
        if needs("log") {
            let path = self.dir().join(LOG);
            let found = disk::read(&path, 0).context("read", &path)?;
            self.save_copy(LOG, &found)?;
            self.replace(LOG, &log::without_conflict_markers(&found), Durability::Synced)?;
        }
        if needs("attributes") {
            self.ensure_attributes();
            self.ensure_line_ends();
            self.ensure_log_is_carried();
        }
        self.catch_up()?;
        drop(lock);
        if needs("files") || needs("pages") { self.sync().map(drop) } else { Ok(()) }
    }
}
