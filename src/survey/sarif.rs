//! Findings go out to code hosts, and analysers' results come in as field notes.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::entry::{Entry, Evidence};
use crate::base::{Base, Tx};
use crate::code::{Citation, Location};
use crate::model::survey::{finding_state, judged_evidence, severity};
use crate::model::vocabulary::{EvidenceKind, ResolutionState};
use crate::model::{Change, Code, Draft, Entity, Kind, Result, ids};
use crate::text::sarif::{Alert, Exported};
use crate::text::secrets;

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
    /// The results that are not suppressed: those imported, already known and skipped.
    pub total: usize,
    pub imported: usize,
    pub already_known: usize,
    pub skipped: Vec<Skipped>,
    pub note_ids: Vec<String>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub rule: Option<String>,
    pub path: Option<String>,
    pub reason: String,
}

/// Makes a field note of each result that no note reports already, where it was or where it is now.
pub fn import(tx: &Tx, alerts: &[Alert]) -> Result<Imported> {
    let mut outcome = Imported { total: alerts.len(), ..Imported::default() };
    let mut known = known_places(tx, alerts)?;
    for (done, alert) in (0..).zip(alerts) {
        tx.progress("Importing results", done, alerts.len() as u64);
        match import_one(tx, alert, &mut known) {
            Ok(Some(id)) => outcome.note_ids.push(id),
            Ok(None) => outcome.already_known += 1,
            Err(error) if is_about_the_result(error.code()) => {
                let reason = error.message().to_owned();
                outcome.skipped.push(Skipped { rule: alert.rule.clone(), path: alert.path.clone(), reason });
            }
            Err(error) => return Err(error),
        }
    }
    tx.progress("", 0, 0);
    Ok(Imported { imported: outcome.note_ids.len(), ..outcome })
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

fn known_places(tx: &Tx, alerts: &[Alert]) -> Result<Known> {
    let mut known: Known = alerts.iter().map(|alert| (observation(alert), HashSet::new())).collect();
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

fn observation(alert: &Alert) -> String {
    // A secret scanner may quote what it found, and the log is permanent.
    let message = secrets::find(&alert.message)
        .map_or(alert.message.trim().to_owned(), |secret| format!("(the message holds {secret})"));
    alert.rule.as_ref().map_or(message.clone(), |rule| format!("{rule}: {message}"))
}

fn import_one(tx: &Tx, alert: &Alert, known: &mut Known) -> Result<Option<String>> {
    let path = alert.path.as_deref().map(|path| tx.workspace().contain(&from_root(tx, path))).transpose()?;
    let place = path.map(|file_path| Location { file_path, line_range: alert.lines });
    let (observation, location) = (observation(alert), place.as_ref().map(Location::to_string));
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

/// An absolute path inside the workspace is made relative. Any other is left to be refused.
fn from_root(base: &Base, path: &str) -> String {
    let real = Some(Path::new(path))
        .filter(|path| path.is_absolute())
        .map(|path| path.canonicalize().unwrap_or(path.into()));
    let inside = real.as_ref().and_then(|real| real.strip_prefix(base.workspace().root()).ok()?.to_str());
    inside.unwrap_or(path).to_owned()
}
