//! What `doctor` checks of a base's store and files, and how it mends them.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use super::disk;
use super::folder::Durability;
use super::git_rules::{
    are_line_ends_refused, ensure_attributes, ensure_line_ends, ensure_log_is_not_ignored, is_log_ignored,
    missing_attributes, other_merge_rule,
};
use super::left_out::check_git_sees_log;
use super::location::Location;
use super::names::{LOG, file_name};
use super::open::{Base, is_unwritable};
use super::pages::{StalePages, stale_pages};
use super::request::Request;
use super::scan::records_missing_files;
use super::sync::sync;
use super::warnings::describe_file;
use super::writer::Writer;
use crate::format::log;
use crate::model::record::FileState;
use crate::model::{Code, Error, IoContext, Result, offenders};
use crate::store;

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

/// Checks the base at `location`, even if its store refuses to open, and with `fix` mends what it can.
pub fn check_store(location: &Location, request: &Rc<Request>, fix: bool) -> Result<Vec<Problem>> {
    if !location.exists() {
        return Ok(Vec::new());
    }
    let mut problems = Vec::new();
    let mut opened = open_checked(location, request);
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
        opened = open_checked(location, request);
    }
    let base = match opened {
        Ok(base) => base,
        Err(error) if error.code() == Code::Untrusted => return Ok(vec![Problem::refusal(&error)]),
        Err(error) => {
            let severity = if is_unwritable(error.code()) { Severity::Warning } else { Severity::Damage };
            problems.push(Problem { severity, ..Problem::refusal(&error) });
            Base::read_into_memory(location, request)?
        }
    };
    let base = Rc::new(base);
    let mut found = find_problems(&base, request)?;
    if fix && base.is_on_disk() && found.iter().any(|problem| problem.repair == FIX) {
        mend(&Writer::new(base.clone(), request.clone()), &found)?;
        let left = find_problems(&base, request)?;
        let is_left = |found: &Problem| left.iter().any(|other| other.problem == found.problem);
        found.retain(|problem| !is_left(problem) && problem.repair == FIX);
        found.iter_mut().for_each(|problem| problem.fixed = true);
        found.extend(left);
    }
    problems.extend(found);
    Ok(problems)
}

fn open_checked(location: &Location, request: &Rc<Request>) -> Result<Base> {
    let base = Base::open_on_disk(location, request)?;
    base.store.begin_snapshot()?;
    base.store.check_integrity()?;
    base.store.end_snapshot();
    base.refresh(request)?;
    Ok(base)
}

const FIX: &str = "Run `fieldbook doctor --fix`.";

fn find_problems(base: &Base, request: &Request) -> Result<Vec<Problem>> {
    let mut problems = derived_problems(base, request)?;
    problems.extend(log_problems(base)?);
    problems.extend(file_problems(base)?);
    problems.extend(page_problems(base)?);
    for key in base.store.contested()? {
        let sides = base.store.entity(key.kind, &key.id)?.map(|entity| entity.sides).unwrap_or_default();
        let sides: Vec<&String> = sides.iter().map(|side| &side.event).collect();
        let repair =
            format!("Run `fieldbook resolve {key} --side <event>` with one of {}.", offenders(&sides));
        problems.push(Problem::new("contested", Severity::Warning, format!("{key} is contested"), repair));
    }
    let attributes = disk::if_found(disk::read(&base.dir().join(".gitattributes"), 0)).ok();
    let attributes = attributes.map(|found| String::from_utf8_lossy(&found.unwrap_or_default()).into_owned());
    if base.store.visible_events()? > 0
        && attributes.is_none_or(|found| !missing_attributes(base.folder.location(), &found).is_empty())
    {
        let problem = ".gitattributes lacks the rules that let the log and the pages merge";
        problems.push(Problem::new("attributes", Severity::Warning, problem, FIX));
    }
    if let Ok(Some(rule)) = other_merge_rule(&base.folder) {
        problems.push(Problem::new(
            "attributes",
            Severity::Advice,
            format!(
                "a rule of yours makes the log's merge attribute `{rule}`, so a merge may stop or drop events"
            ),
            "Give `log.jsonl` the attribute `merge=union`, or run `fieldbook init --log segments`.",
        ));
    }
    if are_line_ends_refused(&base.folder).unwrap_or(false) {
        let problem = "with `core.safecrlf`, `git add` refuses the LF line ends of new records";
        problems.push(Problem::new("attributes", Severity::Warning, problem, FIX));
    }
    if is_log_ignored(&base.folder).unwrap_or(false) {
        let problem = "git ignores the log, so no commit carries the events";
        problems.push(Problem::new("attributes", Severity::Damage, problem, FIX));
    }
    if let Err(error) = base.folder.location().storage() {
        problems.push(Problem::new("repository", Severity::Warning, error.message(), error.hint()));
    }
    if let Some(advice) = base.folder.location().layout_advice() {
        problems.push(Problem::new(
            "layout",
            Severity::Advice,
            advice,
            "Run `fieldbook init --log segments`.",
        ));
    }
    Ok(problems)
}

/// Builds a second store from the text, and compares.
fn derived_problems(base: &Base, request: &Request) -> Result<Vec<Problem>> {
    if !base.is_on_disk() {
        return Ok(Vec::new());
    }
    base.store.end_snapshot();
    let _lock = base.lock()?;
    base.catch_up(request)?;
    let rebuilt = Base::read_into_memory(base.folder.location(), request)?;
    Ok(match base.store.tables_unlike(&rebuilt.store)?.as_slice() {
        [] => Vec::new(),
        tables => {
            let problem = format!("these derived tables differ from a rebuild: {}", offenders(tables));
            vec![Problem::new("derived", Severity::Damage, problem, FIX)]
        }
    })
}

fn log_problems(base: &Base) -> Result<Vec<Problem>> {
    let (mut problems, health) = (Vec::new(), base.store.log_health()?);
    let mut add =
        |severity, problem: String, repair| problems.push(Problem::new("log", severity, problem, repair));
    for fault in base.store.log_faults(LINES_REPORTED)? {
        let by_hand = "Correct or delete that line by hand. The other lines are read.";
        let repair = if fault.reason == log::CONFLICT_MARKER && fault.file == LOG { FIX } else { by_hand };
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
    for copy in base.store.log_copies()? {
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
        [base.check_log_is_present(), check_git_sees_log(&base.folder)].into_iter().filter_map(Result::err)
    {
        problems.push(Problem::new("log", Severity::Damage, refusal.message(), refusal.hint()));
    }
    Ok(problems)
}

fn file_problems(base: &Base) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let (working, unserved): (Vec<_>, Vec<_>) =
        base.store.unclean_files()?.into_iter().partition(|(_, state, _)| *state == FileState::Working);
    for file in &unserved {
        let (severity, repair) = match base.store.record(&file.0)? {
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
    let missing = records_missing_files(&base.folder, &base.store)?;
    if !missing.is_empty() {
        let names: Vec<String> = missing.iter().map(|id| file_name(id)).collect();
        let problem = format!("the log holds records whose files are missing: {}", offenders(&names));
        problems.push(Problem::new("files", Severity::Warning, problem, FIX));
    }
    if !working.is_empty() {
        let problem = format!("{} record file(s) are working copies, and not yet in the log", working.len());
        problems.push(Problem::new("files", Severity::Advice, problem, "Run `fieldbook sync`."));
    }
    Ok(problems)
}

fn page_problems(base: &Base) -> Result<Vec<Problem>> {
    let StalePages { findings, orphans, summaries } = stale_pages(&base.folder, &base.store)?;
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

fn mend(writer: &Writer, problems: &[Problem]) -> Result<()> {
    let Writer { base, request, .. } = writer;
    let needs = |check| problems.iter().any(|problem| problem.check == check && problem.repair == FIX);
    let lock = writer.lock()?;
    if needs("derived") {
        let transaction = base.store.begin()?;
        base.store.forget_text()?;
        transaction.commit()?;
        base.forget_scan();
    }
    if needs("log") {
        let path = base.dir().join(LOG);
        let found = disk::read(&path, 0).context("read", &path)?;
        base.folder.save_copy(LOG, &found)?;
        base.folder.replace(LOG, &log::without_conflict_markers(&found), Durability::Synced)?;
    }
    if needs("attributes") {
        ensure_attributes(&base.folder, request);
        ensure_line_ends(&base.folder, request);
        ensure_log_is_not_ignored(&base.folder, request);
    }
    base.catch_up(request)?;
    drop(lock);
    if needs("files") || needs("pages") { sync(writer).map(drop) } else { Ok(()) }
}
