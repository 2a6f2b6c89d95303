//! Imports an analyser's results as field notes.

mod place;

use std::collections::{HashMap, HashSet};

use place::Root;
use schemars::JsonSchema;
use serde::Serialize;

use super::write::SurveyWrite;
use crate::base::Tx;
use crate::code::{Citation, Location};
use crate::format::sarif::{Alert, LeftOut, Run};
use crate::model::entities::Note;
use crate::model::secrets;
use crate::model::vocabulary::EvidenceKind;
use crate::model::{Code, EntityType, Id, Operation, Result, ids};

#[derive(Default, Serialize, JsonSchema)]
pub struct SarifImport {
    /// False if an analyser did not finish, or if none of its results could be cited.
    pub ok: bool,
    /// The results that are not suppressed: those imported, already known and skipped.
    pub total: usize,
    pub imported: usize,
    pub already_known: usize,
    pub skipped: Vec<SkippedResult>,
    pub note_ids: Vec<String>,
    pub left_out: LeftOut,
    pub warnings: Vec<RunWarning>,
}

#[derive(Serialize, JsonSchema)]
pub struct RunWarning {
    pub kind: RunWarningKind,
    pub message: String,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RunWarningKind {
    FailedRun,
    NothingCited,
    OtherRoot,
    OtherRevision,
    ToolError,
}

#[derive(Serialize, JsonSchema)]
pub struct SkippedResult {
    pub rule: Option<String>,
    pub path: Option<String>,
    pub reason: String,
}

/// Makes a field note of each result that no note reports already, where it was or where it is now.
pub fn import(tx: &Tx, runs: &[Run], source_root: Option<&str>) -> Result<SarifImport> {
    let total = runs.iter().map(|run| run.alerts.len()).sum();
    let mut outcome = SarifImport { ok: true, total, ..SarifImport::default() };
    let (mut known, mut done) = (known_places(tx, runs)?, 0);
    if runs.is_empty() {
        outcome.warn(RunWarningKind::FailedRun, "The log holds no run, so nothing was analysed.".to_owned());
        outcome.ok = false;
    }
    for run in runs {
        let (root, skipped_before) = (Root::of(tx.workspace(), run, source_root), outcome.skipped.len());
        for alert in &run.alerts {
            tx.progress("Importing results", done, total as u64);
            done += 1;
            match import_one(tx, alert, &root, &mut known) {
                Ok(Some(id)) => outcome.note_ids.push(id),
                Ok(None) => outcome.already_known += 1,
                Err(error) if is_about_the_result(error.code()) => {
                    let reason = error.message().to_owned();
                    outcome.skipped.push(SkippedResult {
                        rule: alert.rule.clone(),
                        path: alert.path.clone(),
                        reason,
                    });
                }
                Err(error) => return Err(error),
            }
        }
        outcome.sum_up(run, &root, outcome.skipped.len() - skipped_before, tx.workspace().revision()?);
    }
    tx.progress("", 0, 0);
    Ok(SarifImport { imported: outcome.note_ids.len(), ..outcome })
}

impl SarifImport {
    fn warn(&mut self, kind: RunWarningKind, message: String) {
        self.warnings.push(RunWarning { kind, message });
    }

    /// Says what a run left out, and what had to be assumed about it. `head` is the checkout's commit.
    fn sum_up(&mut self, run: &Run, root: &Root, skipped: usize, head: Option<String>) {
        let Run { tool, left_out, .. } = run;
        self.left_out.suppressed += left_out.suppressed;
        self.left_out.passed += left_out.passed;
        self.left_out.absent += left_out.absent;
        self.left_out.malformed += left_out.malformed;
        if let Some(failure) = &run.failure {
            self.warn(
                RunWarningKind::FailedRun,
                format!("The results of {tool} are not complete: {failure}."),
            );
            self.ok = false;
        }
        if let Some(first) = run.errors.first().map(|error| without_secret(error)) {
            self.warn(
                RunWarningKind::ToolError,
                format!("{tool} met {} error(s) of its own; the first: {first}", run.errors.len()),
            );
        }
        if let Some(root) = root.inferred() {
            let message = format!(
                "{tool} ran elsewhere; {root}/ was taken for the project's root. `--source-root` names another."
            );
            self.warn(RunWarningKind::OtherRoot, message);
        }
        if let Some((revision, _)) =
            run.revision.as_ref().zip(head).filter(|(theirs, ours)| !ours.starts_with(*theirs))
        {
            self.warn(
                RunWarningKind::OtherRevision,
                format!("{tool} analysed {revision}, which is not checked out, so its lines may be off."),
            );
        }
        if skipped > 0 && skipped == run.alerts.len() {
            let message = format!(
                "No result of {tool} could be cited. If it ran in another folder, name that with `--source-root`."
            );
            self.warn(RunWarningKind::NothingCited, message);
            self.ok = false;
        }
    }
}

fn is_about_the_result(code: Code) -> bool {
    use Code::{
        ExcerptAmbiguous, ExcerptNotFound, FileNotFound, LimitExceeded, PathRefused, RangeOutOfBounds,
        SecretDetected, Unreadable,
    };
    matches!(
        code,
        PathRefused
            | FileNotFound
            | RangeOutOfBounds
            | ExcerptNotFound
            | ExcerptAmbiguous
            | Unreadable
            | SecretDetected
            | LimitExceeded
    )
}

/// The places, by observation, that notes report already.
type ReportedPlaces = HashMap<String, HashSet<String>>;

fn known_places(tx: &Tx, runs: &[Run]) -> Result<ReportedPlaces> {
    let alerts = runs.iter().flat_map(|run| &run.alerts);
    let observations = alerts.flat_map(|alert| [observation(alert, false), observation(alert, true)]);
    let mut known: ReportedPlaces = observations.map(|observation| (observation, HashSet::new())).collect();
    for note in tx.store().list::<Note>()? {
        let Some(places) = known.get_mut(&note.observation) else { continue };
        places.insert(note.location.unwrap_or_default());
        let evidence = tx.store().cited_evidence(&note.evidence_ids)?;
        places.extend(
            evidence
                .iter()
                .filter_map(|one| tx.workspace().judge(&one.cited).location)
                .map(|now| now.to_string()),
        );
    }
    Ok(known)
}

/// A message may quote its file, so that about a concealed one is left out.
fn observation(alert: &Alert, is_concealed: bool) -> String {
    let message = match is_concealed {
        true => "(the message is left out, as a git filter may encrypt the file)".to_owned(),
        false => without_secret(&alert.message),
    };
    alert.rule.as_ref().map_or(message.clone(), |rule| format!("{rule}: {message}"))
}

fn import_one(tx: &Tx, alert: &Alert, root: &Root, known: &mut ReportedPlaces) -> Result<Option<String>> {
    let place = alert.path.as_deref().map(|path| root.locate(path, alert.region)).transpose()?;
    let is_concealed =
        place.as_ref().map_or(Ok(false), |place| tx.workspace().is_concealed(&place.file_path, None))?;
    let (observation, location) = (observation(alert, is_concealed), place.as_ref().map(Location::to_string));
    let places = known.entry(observation.clone()).or_default();
    if places.contains(location.as_deref().unwrap_or_default()) {
        return Ok(None);
    }
    let mut write = SurveyWrite::open(tx, None)?;
    let citation = place.map(|Location { file_path, line_range }| Citation {
        line_range,
        excerpt: alert.snippet.clone(),
        kind: Some(EvidenceKind::PatternMatched),
        ..Citation::of(file_path)
    });
    let evidence = citation.map(|citation| write.cite(&citation)).transpose()?;
    // Two branches that import one report make one note of each result.
    let id = ids::derived_id("note", &format!("{observation}\n{}", location.as_deref().unwrap_or_default()));
    let note = Note::create(&Id::new(&id))
        .category(&alert.tool)
        .observation(&observation)
        .location(&location)
        .evidence_ids(evidence.map(|evidence| evidence.id));
    write.record_signed(Operation::Import, note)?;
    places.insert(location.unwrap_or_default());
    Ok(Some(id))
}

/// A secret scanner may quote what it found, and the log is permanent.
fn without_secret(message: &str) -> String {
    secrets::find(message).map_or(message.trim().to_owned(), |secret| format!("(the message holds {secret})"))
}
