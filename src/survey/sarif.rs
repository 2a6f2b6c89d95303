//! Findings go out to code hosts, and analysers' results come in as field notes.

mod place;

use std::collections::{HashMap, HashSet};

use place::Root;
use serde::Serialize;

use super::entry::{Entry, Evidence};
use crate::base::{Base, Tx};
use crate::code::{Citation, Location};
use crate::format::sarif::{Alert, Exported, LeftOut, Run};
use crate::model::cited::DriftState;
use crate::model::secrets;
use crate::model::survey::{finding_state, judged_evidence, severity};
use crate::model::vocabulary::{EvidenceKind, ResolutionState};
use crate::model::{Change, Code, Draft, Entity, Kind, Result, ids};

/// The open findings, worst first, at their present lines.
pub fn open_findings(base: &Base) -> Result<Vec<Exported>> {
    let mut findings = Vec::new();
    for Entity { id, fields, .. } in base.store().entities(Kind::Finding)? {
        if finding_state(&fields) == ResolutionState::Open {
            findings.push((Evidence::load(base, judged_evidence(Kind::Finding, &fields))?, id, fields));
        }
    }
    base.workspace().prepare(findings.iter().flat_map(|(evidence, ..)| evidence).map(|one| &one.cited));
    let mut exported = Vec::new();
    for (evidence, id, fields) in findings {
        let mut places = Vec::new();
        for Evidence { cited, .. } in evidence {
            // Code that is nowhere has no lines, and its old ones would point at something else.
            let drift = base.workspace().judge(&cited);
            places.push((
                drift.location.unwrap_or(Location { file_path: cited.file_path, line_range: None }),
                drift.state,
            ));
        }
        if places.is_empty() {
            // A host refuses a result that has no place, so the finding's own page is one.
            let file_path = format!("{}/findings/{id}.md", base.workspace().base_path().unwrap_or_default());
            let file_path = file_path.trim_start_matches('/').to_owned();
            places.push((Location { file_path, line_range: None }, DriftState::Intact));
        }
        places.sort_by_key(|(place, state)| (place.line_range.is_none(), !state.is_fresh()));
        exported.push(Exported {
            id,
            symptom: fields.str("symptom").to_owned(),
            root_cause: fields.str("root_cause").to_owned(),
            severity: severity(&fields),
            subsystem_id: fields.text("subsystem_id").map(str::to_owned),
            places,
        });
    }
    exported.sort_by_key(|finding| finding.severity);
    Ok(exported)
}

#[derive(Default, Serialize)]
pub struct Imported {
    /// False if an analyser did not finish, or if none of its results could be cited.
    pub ok: bool,
    /// The results that are not suppressed: those imported, already known and skipped.
    pub total: usize,
    pub imported: usize,
    pub already_known: usize,
    pub skipped: Vec<Skipped>,
    pub note_ids: Vec<String>,
    pub left_out: LeftOut,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Warning {
    pub kind: &'static str,
    pub message: String,
}

#[derive(Serialize)]
pub struct Skipped {
    pub rule: Option<String>,
    pub path: Option<String>,
    pub reason: String,
}

/// Makes a field note of each result that no note reports already, where it was or where it is now.
pub fn import(tx: &Tx, runs: &[Run], source_root: Option<&str>) -> Result<Imported> {
    let total = runs.iter().map(|run| run.alerts.len()).sum();
    let mut outcome = Imported { ok: true, total, ..Imported::default() };
    let (mut known, mut done) = (known_places(tx, runs)?, 0);
    if runs.is_empty() {
        outcome.warn("failed-run", "The log holds no run, so nothing was analysed.".to_owned());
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
                    outcome.skipped.push(Skipped {
                        rule: alert.rule.clone(),
                        path: alert.path.clone(),
                        reason,
                    });
                }
                Err(error) => return Err(error),
            }
        }
        outcome.judge(run, &root, outcome.skipped.len() - skipped_before, tx.workspace().revision()?);
    }
    tx.progress("", 0, 0);
    Ok(Imported { imported: outcome.note_ids.len(), ..outcome })
}

impl Imported {
    fn warn(&mut self, kind: &'static str, message: String) {
        self.warnings.push(Warning { kind, message });
    }

    /// Says what a run left out, and what had to be assumed about it. `head` is the checkout's commit.
    fn judge(&mut self, run: &Run, root: &Root, skipped: usize, head: Option<String>) {
        let Run { tool, left_out, .. } = run;
        self.left_out.suppressed += left_out.suppressed;
        self.left_out.passed += left_out.passed;
        self.left_out.absent += left_out.absent;
        self.left_out.malformed += left_out.malformed;
        if let Some(failure) = &run.failure {
            self.warn("failed-run", format!("The results of {tool} are not complete: {failure}."));
            self.ok = false;
        }
        if let Some(first) = run.errors.first().map(|error| without_secret(error)) {
            self.warn(
                "tool-error",
                format!("{tool} met {} error(s) of its own; the first: {first}", run.errors.len()),
            );
        }
        if let Some(root) = root.inferred() {
            let message = format!(
                "{tool} ran elsewhere; {root}/ was taken for the project's root. `--source-root` names another."
            );
            self.warn("other-root", message);
        }
        if let Some((revision, _)) =
            run.revision.as_ref().zip(head).filter(|(theirs, ours)| !ours.starts_with(*theirs))
        {
            self.warn(
                "other-revision",
                format!("{tool} analysed {revision}, which is not checked out, so its lines may be off."),
            );
        }
        if skipped > 0 && skipped == run.alerts.len() {
            let message = format!(
                "No result of {tool} could be cited. If it ran in another folder, name that with `--source-root`."
            );
            self.warn("nothing-cited", message);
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
type Known = HashMap<String, HashSet<String>>;

fn known_places(tx: &Tx, runs: &[Run]) -> Result<Known> {
    let alerts = runs.iter().flat_map(|run| &run.alerts);
    let observations = alerts.flat_map(|alert| [observation(alert, false), observation(alert, true)]);
    let mut known: Known = observations.map(|observation| (observation, HashSet::new())).collect();
    for note in tx.store().entities(Kind::Note)? {
        let Some(places) = known.get_mut(note.fields.str("observation")) else { continue };
        places.insert(note.fields.str("location").to_owned());
        let evidence = Evidence::load(tx, note.fields.texts("evidence_ids"))?;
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

fn import_one(tx: &Tx, alert: &Alert, root: &Root, known: &mut Known) -> Result<Option<String>> {
    let place = alert.path.as_deref().map(|path| root.locate(path, alert.region)).transpose()?;
    let is_concealed =
        place.as_ref().map_or(Ok(false), |place| tx.workspace().is_concealed(&place.file_path, None))?;
    let (observation, location) = (observation(alert, is_concealed), place.as_ref().map(Location::to_string));
    let places = known.entry(observation.clone()).or_default();
    if places.contains(location.as_deref().unwrap_or_default()) {
        return Ok(None);
    }
    let mut entry = Entry::open(tx, None)?;
    let citation = place.map(|Location { file_path, line_range }| Citation {
        line_range,
        excerpt: alert.snippet.clone(),
        kind: Some(EvidenceKind::PatternMatched),
        ..Citation::of(file_path)
    });
    let evidence = citation.map(|citation| entry.cite(&citation)).transpose()?;
    // Two branches that import one report make one note of each result.
    let id = ids::derived_id("note", &format!("{observation}\n{}", location.as_deref().unwrap_or_default()));
    let note = Change::create(Kind::Note, &id)
        .set("category", &alert.tool)
        .set("observation", &observation)
        .set("location", &location)
        .add("evidence_ids", evidence.map(|evidence| evidence.id));
    let draft = Draft::new("import", entry.signed(note));
    entry.write(draft)?;
    places.insert(location.unwrap_or_default());
    Ok(Some(id))
}

/// A secret scanner may quote what it found, and the log is permanent.
fn without_secret(message: &str) -> String {
    secrets::find(message).map_or(message.trim().to_owned(), |secret| format!("(the message holds {secret})"))
}
