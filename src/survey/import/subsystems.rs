//! Imports subsystems with their prose, ledgers and seams, and at last their statuses.

use super::evidence::{fault_of, missing_commit};
use super::importer::{Importer, paragraphs, provenance};
use super::prose;
use crate::model::entities::{LedgerFile, Seam, Subsystem};
use crate::model::vocabulary::{FileClassification, SubsystemStatus};
use crate::model::{EntityType, Id, Result};
use crate::survey::gates::Gates;
use crate::survey::{arguments, reconcile};

/// The status that the source gives to each new subsystem.
pub type Statuses = Vec<(Id<Subsystem>, SubsystemStatus)>;

/// Each starts as `unmapped`, since its gates can be judged only when all else is in.
pub fn import(importer: &mut Importer) -> Result<Statuses> {
    let (survey, mut statuses) = (importer.survey, Vec::new());
    for row in &survey.subsystems {
        let id = importer.free_id::<Subsystem>(&row.id, |_| true)?;
        importer.subsystems.insert(row.id.clone(), id.clone());
        if importer.count(&id)? {
            let declination = survey.declinations.iter().rfind(|declined| declined.subsystem_id == row.id);
            importer.push(
                Subsystem::create(&id)
                    .name(row.name.as_ref().unwrap_or(&row.id))
                    .status(SubsystemStatus::Unmapped)
                    .purpose(prose::purpose(survey, &row.id))
                    .scope(&row.scope)
                    .layer(&row.layer)
                    .jump_in_reading(&row.jump_in_reading)
                    .priority(row.priority.as_ref().and_then(|priority| priority.parse::<i64>().ok()))
                    .notes(&row.notes)
                    .vocabulary_declined(declination.map(|declined| &declined.reason)),
            );
            statuses.extend(importer.word(&id, &row.status).map(|status| (id.clone(), status)));
        }
        prose::import_sections(importer, &row.id, &id)?;
    }
    prose::import_overview(importer)?;
    Ok(statuses)
}

/// The subsystem that a row names. Amanuensis lets a row name one that it has no row for.
pub fn named(importer: &mut Importer, name: &str) -> Result<Id<Subsystem>> {
    if let Some(id) = importer.subsystems.get(name) {
        return Ok(id.clone());
    }
    let id = importer.free_id::<Subsystem>(name, |_| true)?;
    if importer.is_new(&id)? {
        importer.push(Subsystem::create(&id).name(name).status(SubsystemStatus::Unmapped));
        importer.remark(&id, "the source names it and has no row for it, so it was made");
    }
    importer.subsystems.insert(name.to_owned(), id.clone());
    Ok(id)
}

pub fn import_ledger(importer: &mut Importer) -> Result<()> {
    for row in &importer.survey.files {
        let subsystem = named(importer, &row.subsystem_id)?;
        let contained = importer.tx.workspace().contain(&row.file_path);
        let path = contained.as_ref().unwrap_or(&row.file_path).clone();
        let id = subsystem.file(&path);
        if !importer.count(&id)? {
            continue;
        }
        let given = importer.word(&id, &row.classification).unwrap_or(FileClassification::Candidate);
        let mut edit = LedgerFile::create(&id)
            .subsystem_id(&subsystem)
            .file_path(&path)
            .why_in_scope(&row.why_in_scope)
            .classification(given);
        let lowered = match contained {
            Err(_) if given.is_exempt() => None,
            Err(error) => Some((FileClassification::Irrelevant, fault_of(error)?)),
            Ok(_) if given != FileClassification::Examined => None,
            Ok(_) => match examined_version(importer, &path, &row.ref_sha)? {
                Ok((commit, blob)) => {
                    edit = edit.examined_sha(commit).examined_blob(blob);
                    None
                }
                Err(why) => Some((FileClassification::Candidate, why)),
            },
        };
        if let Some((to, why)) = lowered {
            edit = edit.classification(to).reason(format!("`{given}` in Amanuensis, but {why}"));
            importer.lower(&id, given, to, why);
        }
        importer.push(edit);
    }
    Ok(())
}

/// The commit and the blob that were read, or why they cannot be known.
fn examined_version(
    importer: &mut Importer,
    path: &str,
    sha: &Option<String>,
) -> Result<Result<(String, String), String>> {
    let Some(commit) = importer.commit(sha.as_deref())? else { return Ok(Err(missing_commit(sha))) };
    Ok(match importer.tx.workspace().blob_id_at(&commit, path) {
        Ok(Some(blob)) => Ok((commit, blob)),
        Ok(None) => Err(format!("the commit {commit:.10} has no such file")),
        Err(error) => Err(fault_of(error)?),
    })
}

pub fn import_seams(importer: &mut Importer) -> Result<()> {
    for row in &importer.survey.seams {
        let (a, b) = (named(importer, &row.party_a)?, named(importer, &row.party_b)?);
        let id = Id::<Seam>::new(&row.id);
        if !importer.count(&id)? {
            continue;
        }
        let labelled = [
            ("Kind", &row.shared_object_kind),
            ("Cardinality", &row.cardinality),
            ("Staleness tolerance", &row.staleness_tolerance),
            ("Schema owner", &row.schema_owner),
        ];
        let more = labelled.map(|(label, text)| text.as_ref().map(|text| format!("{label}: {text}.")));
        importer.push(
            Seam::create(&id)
                .shared_object(&row.shared_object)
                .party_a(a)
                .party_b(b)
                .a_reads(&row.a_reads)
                .a_writes(&row.a_writes)
                .b_reads(&row.b_reads)
                .b_writes(&row.b_writes)
                .ordering_assumption(&row.ordering_assumption)
                .notes(paragraphs([row.notes.clone()].into_iter().chain(more)))
                .recorded(&provenance(&row.created_at, &None)),
        );
    }
    Ok(())
}

/// Moves each subsystem up to its status in the source, or as far as its gates allow.
pub fn raise(importer: &mut Importer, statuses: Statuses) -> Result<()> {
    importer.flush()?;
    let tx = importer.tx;
    if statuses.iter().any(|(_, status)| *status == SubsystemStatus::Mapped) {
        reconcile::detect(tx, None, 0)?;
    }
    let gates = Gates::new(tx);
    for (id, wanted) in statuses {
        let (subsystem, mut status) = (arguments::existing(tx, &id)?, wanted);
        let mut below = SubsystemStatus::Unmapped;
        for rung in SubsystemStatus::ladder().filter(|rung| *rung <= wanted.rung()) {
            let reasons: Vec<String> =
                gates.steps_to(&subsystem, rung)?.into_iter().map(|step| step.reason).collect();
            if !reasons.is_empty() {
                status = below;
                importer.lower(&id, wanted, status, format!("for `{rung}`, {}", reasons.join("; ")));
                break;
            }
            below = rung;
        }
        if status != subsystem.status {
            importer.push(Subsystem::update(&id).status(status));
        }
    }
    Ok(())
}
