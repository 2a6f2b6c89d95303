//! Agents' rules and memories, and any other markdown, as draft records.

mod anchors;
mod identity;
mod note;
pub mod sources;

use std::collections::HashMap;

use note::Note;
use serde_json::{Value, json};
use sources::Source;

use super::report::{ImportReport, ImportWarning, Imported, Skipped};
use super::update;
use crate::base::Snapshot;
use crate::docs::Resolver;
use crate::format::record_file;
use crate::model::anchor::{ANCHOR_DETAILS, ANCHORS, AnchorEntries};
use crate::model::record::{BASELINES, BODY, Record, STATUS, Status};
use crate::model::{Change, Draft, Fields, Kind, Operation, Result, Warning, secrets, time};
use crate::records::compose::with_fields;
use crate::records::edit::baselines_for;

const AUTHOR: &str = "import:notes";
/// The globs of the source, kept so that a later run can tell whether they have changed.
const GLOBS: &str = "fieldbook_note_globs";

/// The events that would bring these files in, and the report on them. Nothing is written.
pub fn plan(base: &Snapshot, sources: &[Source], allows_secrets: bool) -> Result<(Vec<Draft>, ImportReport)> {
    let mut report = ImportReport { ok: true, ..ImportReport::default() };
    let (notes, read) = read_notes(sources, allows_secrets, &mut report);
    let ids = identity::choose_ids(base, &notes, &read, &mut report)?;
    let files = base.workspace().files()?;
    let resolver = Resolver::new(base.workspace(), notes.iter().flat_map(|note| &note.mentions))?;
    let mut drafts = Vec::new();
    for (done, (note, id)) in (1..).zip(notes.iter().zip(ids)) {
        base.progress("Importing notes", done, notes.len() as u64);
        let Some(id) = id else { continue };
        let existing = base.store().record(&id)?;
        let before = existing
            .as_ref()
            .map(|_| update::last_imported(base.store(), &id))
            .transpose()?
            .unwrap_or_default();
        let mut fields = compose(note);
        // While the note stays the same, so do its anchors: code that has gone since is drift, and no news here.
        if [BODY, GLOBS].iter().all(|key| fields.value(key) == before.value(key)) {
            fields.extend([ANCHORS, ANCHOR_DETAILS].map(|key| (key.to_owned(), before.value(key).clone())));
        } else {
            let anchors = anchors::of(note, base.workspace(), &files, &resolver, &mut report.warnings);
            fields.extend(AnchorEntries::new(&anchors).into_fields());
        }
        fields.retain(|_, value| !value.is_null());

        let is_new = existing.is_none();
        let record = existing.unwrap_or_else(|| Record::new(&id, Fields::default()));
        let mut changed = update::changes(&record, &before, &fields, &note.resource, &mut report.warnings);
        if changed.is_empty() {
            report.unchanged += 1;
            continue;
        }
        if changed.get(ANCHORS).is_some() {
            let baselines = baselines(base, &record, &fields, note, &mut report.warnings)?;
            changed.put(BASELINES, Some(baselines).filter(|baselines| !baselines.is_null()));
        }
        let (change, status, list) = if is_new {
            changed.put("generated", json!({"by": AUTHOR, "at": time::format(base.now())}));
            (
                Change::create(Kind::Record, &id).set("verified", json!([])),
                Status::Draft,
                &mut report.imported,
            )
        } else {
            (Change::update(Kind::Record, &id), record.status(), &mut report.updated)
        };
        drafts.push(Draft::new(Operation::Import, with_fields(change, changed)));
        list.push(Imported { concept_id: id, file: note.resource.clone(), status });
    }
    Ok((drafts, report))
}

/// The notes that can be imported, and the files that were read whole. The rest goes into `report`.
fn read_notes<'s>(
    sources: &'s [Source],
    allows_secrets: bool,
    report: &mut ImportReport,
) -> (Vec<Note>, Vec<&'s Source>) {
    let (mut notes, mut read, mut texts) = (Vec::new(), Vec::new(), HashMap::new());
    let mut skip = |file: &str, reason: String, is_loss: bool| {
        report.ok &= !is_loss;
        report.skipped.push(Skipped { file: file.to_owned(), reason });
    };
    for source in sources {
        let found = match Note::all_in(source) {
            Ok(found) => found,
            Err(reason) => {
                skip(&source.name, reason, true);
                continue;
            }
        };
        if found.is_empty() {
            skip(&source.name, "it is empty, or only lists other files".to_owned(), false);
        }
        let mut is_whole = true;
        for note in found {
            let secret = [&note.text, &note.description].into_iter().find_map(|text| secrets::find(text));
            // Some projects write one rule out for each host.
            let first =
                texts.entry((note.text.clone(), note.globs.clone())).or_insert_with(|| note.resource.clone());
            if let Some(secret) = secret.filter(|_| !allows_secrets) {
                let reason =
                    format!("it holds what looks like {secret}; take that out, or give `--allow-secrets`");
                skip(&note.resource, reason, true);
                is_whole = false;
            } else if *first != note.resource {
                skip(&note.resource, format!("it says the same as {first}"), false);
            } else {
                notes.push(note);
            }
        }
        read.extend(is_whole.then_some(source));
    }
    (notes, read)
}

/// All that the record takes from its note's own text.
fn compose(note: &Note) -> Fields {
    let mut fields = Fields::default();
    fields.put("type", note.record_type());
    fields.put("title", &note.title);
    fields.put("description", &note.description);
    fields.put("sources", json!([{"id": "note", "resource": note.resource}]));
    fields.put(STATUS, Status::Draft);
    fields.put(GLOBS, Some(&note.globs).filter(|globs| !globs.is_empty()));
    fields.put(BODY, &note.text);
    record_file::normalise(fields)
}

fn baselines(
    base: &Snapshot,
    record: &Record,
    fields: &Fields,
    note: &Note,
    warnings: &mut Vec<ImportWarning>,
) -> Result<Value> {
    let mut unresolved = Vec::new();
    let baselines = baselines_for(base, record, &AnchorEntries::read(fields).anchors(), &mut unresolved)?;
    let warning =
        |warning: &Warning| ImportWarning::new("unresolved-anchor", &note.resource, warning.sentence());
    warnings.extend(unresolved.iter().map(warning));
    Ok(baselines)
}
