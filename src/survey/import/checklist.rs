//! Imports the checklist of concerns, and the verdicts on it.

use super::importer::{Importer, paragraphs, provenance};
use super::{evidence, subsystems};
use crate::format::amanuensis::{self as rows, Reference, grouped, listed};
use crate::model::entities::{Concern, Verdict};
use crate::model::vocabulary::{Disposition, EvidenceKind, Pass};
use crate::model::{EntityType, Id, Result};
use crate::survey::concerns;

pub fn import(importer: &mut Importer) -> Result<()> {
    let survey = importer.survey;
    // The source's checklist is the one that its verdicts answer, so ours is added only where it has none.
    if survey.concerns.is_empty() && !survey.subsystems.is_empty() {
        concerns::seed(importer.tx)?;
    }
    for row in &survey.concerns {
        let id = Id::<Concern>::new(&row.code);
        if importer.count(&id)? {
            let status = row.status.as_deref().unwrap_or("active");
            let candidate = (status == "candidate")
                .then(|| "Only a candidate for the checklist in Amanuensis.".to_owned());
            importer.push(
                Concern::create(&id)
                    .category(&row.category)
                    .probe(&row.probe)
                    .notes(paragraphs([row.notes.clone(), candidate]))
                    .retired((status != "active").then_some(true))
                    .merged_into(row.merged_into.as_ref().map(Id::new)),
            );
        }
    }
    let links = grouped(&survey.disposition_evidence, |link| (&link.subsystem_id, &link.concern_code));
    for row in &survey.dispositions {
        let linked = links.get(&(&row.subsystem_id, &row.concern_code));
        import_verdict(importer, row, linked.map_or(&[], Vec::as_slice))?;
    }
    Ok(())
}

fn import_verdict(
    importer: &mut Importer,
    row: &rows::Disposition,
    links: &[&rows::DispositionEvidence],
) -> Result<()> {
    let (subsystem, concern) = (subsystems::named(importer, &row.subsystem_id)?, Id::new(&row.concern_code));
    let id = subsystem.verdict(&concern);
    if !importer.count(&id)? {
        return Ok(());
    }
    let recorded = provenance(&row.assessed_at, &row.ref_sha);
    let mut quality: Option<EvidenceKind> = importer.word(&id, &row.evidence_quality);
    let mut cited: Vec<_> = links
        .iter()
        .filter_map(|link| importer.evidence.get(&*link.evidence_id))
        .flatten()
        .cloned()
        .collect();
    let mut prose = Vec::new();
    for text in row.evidence.as_deref().map(listed).unwrap_or_default() {
        match Reference::parse(&text) {
            Some(reference)
                if cited.iter().any(|one| one.cited.file_path == reference.file_path)
                    && !links.is_empty() => {}
            Some(reference) => {
                cited.extend(evidence::of_reference(importer, &reference, &recorded, quality)?)
            }
            None => prose.push(text),
        }
    }
    match (quality, cited.iter().map(|evidence| evidence.kind).min()) {
        (_, None) => {
            quality = None;
            importer.remark(&id, "it has no evidence");
        }
        (Some(claimed), Some(strongest)) if claimed.is_stronger_than(strongest) => {
            quality = Some(strongest);
            importer.lower(&id, claimed, strongest, "that is the strongest evidence that it cites");
        }
        _ => {}
    }
    let prose = (!prose.is_empty()).then(|| format!("Evidence: {}", prose.join("; ")));
    let edit = Verdict::create(&id)
        .subsystem_id(subsystem)
        .concern_code(concern)
        .classification(importer.word::<Disposition, _>(&id, &row.classification))
        .rationale(paragraphs([row.rationale.clone(), prose]))
        .evidence_ids(cited.iter().map(|evidence| &evidence.id).collect::<Vec<_>>())
        .evidence_quality(quality)
        .linchpin_dependent(row.linchpin_dependent.as_ref().is_some_and(|flag| flag != "0"))
        .pass_type(importer.word::<Pass, _>(&id, &row.pass_type));
    importer.push(edit.recorded(&recorded));
    Ok(())
}
