//! Imports findings with their resolutions and fixes, and the contradictions between them.

use std::collections::HashMap;

use super::evidence::{self, fault_of, missing_commit};
use super::importer::{AUTHOR, Importer, is_from_row, paragraphs, provenance, time_of};
use super::{carried, subsystems};
use crate::format::amanuensis::{self as rows, Reference, grouped, listed};
use crate::model::entities::{Contradiction, Evidence, Finding, Fix, Resolution};
use crate::model::vocabulary::{ContradictionResolution, EvidenceKind, ResolutionState, Severity};
use crate::model::{EntityType, Id, Kind, Result};
use crate::survey::{arguments, fixes, write};

/// By their ids in the source.
pub type FindingIds<'a> = HashMap<&'a str, Id<Finding>>;

pub fn import(importer: &mut Importer) -> Result<()> {
    let survey = importer.survey;
    let links = grouped(&survey.finding_evidence, |link| &link.finding_id);
    let histories = grouped(&survey.resolutions, |step| &step.finding_id);
    let (mut ids, mut fixed) = (FindingIds::new(), Vec::new());
    for row in &survey.findings {
        let id = importer
            .free_id(&row.finding_id, |finding: &Finding| is_from_row(&finding.recorded, &row.created_at))?;
        let history = histories.get(&row.finding_id).map_or(&[][..], Vec::as_slice);
        let state = row.state(history);
        if importer.count(&id)? {
            create(importer, &id, row, links.get(&row.finding_id).map_or(&[], Vec::as_slice), history)?;
            fixed.extend(state.is_fixed().then(|| (id.clone(), history.last().copied())));
        } else if importer
            .tx
            .store()
            .get(&id)?
            .is_some_and(|here| here.state != state && !(here.state.is_fixed() && state.is_fixed()))
        {
            importer
                .remark(&id, format!("the source has it as `{state}`, and its state here was left as it is"));
        }
        ids.insert(&row.finding_id, id);
    }
    importer.flush()?;
    for (id, last_step) in fixed {
        check_fix(importer, &id, last_step)?;
    }
    import_contradictions(importer, &ids)?;
    carried::import(importer, &ids)
}

fn create(
    importer: &mut Importer,
    id: &Id<Finding>,
    row: &rows::Finding,
    links: &[&rows::FindingEvidence],
    history: &[&rows::Resolution],
) -> Result<()> {
    let evidence_of = |state: ResolutionState| -> Vec<&String> {
        let steps = history
            .iter()
            .filter(|step| step.resolution_state.parse().is_ok_and(|own: ResolutionState| own == state));
        steps.filter_map(|step| step.evidence_id.as_ref()).collect()
    };
    let (verifying, closing) =
        (evidence_of(ResolutionState::VerifiedFixed), evidence_of(ResolutionState::RuledOut));
    let others = links
        .iter()
        .filter(|link| !verifying.contains(&&link.evidence_id) && !closing.contains(&&link.evidence_id));
    let (of_fix, of_defect): (Vec<&rows::FindingEvidence>, _) =
        others.partition(|link| link.role.as_ref().is_some_and(|role| role.starts_with("fix")));
    let mut cited: Vec<_> = of_defect
        .iter()
        .filter_map(|link| importer.evidence.get(&*link.evidence_id))
        .flatten()
        .cloned()
        .collect();
    let (recorded, linked, mut prose) = (provenance(&row.created_at, &row.ref_sha), cited.len(), Vec::new());
    for text in row.primary_files.as_deref().map(listed).unwrap_or_default() {
        match Reference::parse(&text) {
            Some(reference)
                if cited[..linked].iter().any(|one| one.cited.file_path == reference.file_path) => {}
            Some(reference) => cited.extend(evidence::of_reference(importer, &reference, &recorded, None)?),
            None => prose.push(text),
        }
    }
    if cited.is_empty() {
        importer.remark(id, "it has no evidence");
    }
    let (state, prose) =
        (row.state(history), (!prose.is_empty()).then(|| format!("Where: {}", prose.join("; "))));
    let subsystem = row.subsystem_id.as_ref().map(|name| subsystems::named(importer, name)).transpose()?;
    let fix_evidence = importer.evidence_ids(of_fix.iter().map(|link| &link.evidence_id));
    let verification = importer.evidence_ids(verifying.last().copied());
    let edit = Finding::create(id)
        .symptom(&row.symptom)
        .root_cause(&row.root_cause)
        .severity(importer.word::<Severity, _>(id, &row.severity))
        .subsystem_id(subsystem)
        .business_context(paragraphs([row.business_context.clone(), prose]))
        .state(state)
        .evidence_ids(cited.into_iter().map(|evidence| evidence.id))
        .closing_evidence_ids(importer.evidence_ids(closing))
        .fix_evidence_ids(Some(fix_evidence).filter(|ids| !ids.is_empty()))
        .verification_evidence_ids(Some(verification).filter(|ids| !ids.is_empty()))
        .resolutions(resolutions(importer, id, row, history));
    importer.push(edit.recorded(&recorded));
    Ok(())
}

fn resolutions(
    importer: &mut Importer,
    id: &Id<Finding>,
    row: &rows::Finding,
    history: &[&rows::Resolution],
) -> Vec<Resolution> {
    let mut steps: Vec<Resolution> = Vec::new();
    let fix_note = |place: &Option<String>, sha: &Option<String>| {
        let commit = sha.as_ref().map(|sha| format!(" in {sha:.10}")).unwrap_or_default();
        place.as_ref().map(|place| format!("Fix: {place}{commit}"))
    };
    for step in history {
        let Some(state) = importer.word(id, &Some(step.resolution_state.clone())) else { continue };
        steps.push(Resolution {
            state,
            note: paragraphs([step.rationale.clone(), fix_note(&step.fix_location, &step.fix_sha)])
                .unwrap_or_default(),
            regression: state.reopens_verified_fix(&steps),
            evidence_ids: importer.evidence_ids(&step.evidence_id),
            at: time_of(&step.recorded_at).unwrap_or_default(),
            by: AUTHOR.to_owned(),
        });
    }
    // An early store keeps no history, only where the fix was made.
    if let Some(note) = fix_note(&row.fix_location, &None).filter(|_| history.is_empty()) {
        let (at, by) = (time_of(&row.created_at).unwrap_or_default(), AUTHOR.to_owned());
        steps.push(Resolution {
            state: row.state(history),
            note,
            regression: false,
            evidence_ids: Vec::new(),
            at,
            by,
        });
    }
    steps
}

/// Records the fix as its commit shows it. A verification stands only on checked evidence from a commit
/// that holds the fix.
fn check_fix(importer: &mut Importer, id: &Id<Finding>, last_step: Option<&rows::Resolution>) -> Result<()> {
    let tx = importer.tx;
    let (finding, mut edit) = (arguments::existing(tx, id)?, Finding::update(id));
    let fault = match find_fix(importer, &finding, last_step)? {
        Err(why) => Some(format!("its fix cannot be shown: {why}")),
        Ok((fix, hunks)) => {
            let mut is_verified = false;
            for evidence in tx.store().cited_evidence(&finding.verification_evidence_ids)? {
                is_verified |= evidence.cited.unchecked.is_none()
                    && fixes::holds(tx, &fix, evidence.cited.ref_sha.as_deref())?;
            }
            edit = edit.fix(fix).fix_evidence_ids([finding.fix_evidence_ids.clone(), hunks].concat());
            let lacks_verification = finding.state == ResolutionState::VerifiedFixed && !is_verified;
            lacks_verification
                .then(|| "no checked evidence for it is from a commit that holds the fix".to_owned())
        }
    };
    match fault {
        Some(why) if finding.state == ResolutionState::VerifiedFixed => {
            let (state, note) =
                (ResolutionState::FixedPendingVerification, format!("Lowered on import: {why}"));
            let (at, by) = (tx.at().to_owned(), tx.actor());
            edit = edit.state(state).resolutions([Resolution {
                state,
                note,
                regression: false,
                evidence_ids: Vec::new(),
                at,
                by,
            }]);
            importer.lower(id, finding.state, state, why);
        }
        Some(why) => {
            importer.remark(id, why);
            return Ok(());
        }
        None => {}
    }
    importer.push(edit);
    Ok(())
}

type ShownFix = (Fix, Vec<Id<Evidence>>);

/// The fix with the evidence for its changed lines, or why it cannot be shown. It is sought in the cited
/// files, and then where the source says that it is.
fn find_fix(
    importer: &mut Importer,
    finding: &Finding,
    step: Option<&rows::Resolution>,
) -> Result<Result<ShownFix, String>> {
    let (tx, sha) = (importer.tx, step.and_then(|step| step.fix_sha.clone()));
    let Some(commit) = importer.commit(sha.as_deref())? else { return Ok(Err(missing_commit(&sha))) };
    let named = step.and_then(|step| step.fix_location.as_deref()).map(listed).unwrap_or_default();
    let named: Vec<&str> =
        named.iter().filter_map(|text| Reference::parse(text)).map(|place| place.file_path).collect();
    let found = fixes::find(tx, finding, Some(&commit), None).or_else(|error| match named.is_empty() {
        true => Err(error),
        false => fixes::find(tx, finding, Some(&commit), Some(&named.join(","))),
    });
    let (fix, citations) = match found {
        Ok(found) => found,
        Err(error) => return Ok(Err(fault_of(error)?)),
    };
    let (recorded, mut ids) =
        (provenance(&step.and_then(|step| step.recorded_at.clone()), &None), Vec::new());
    for (index, citation) in citations.iter().enumerate() {
        let id = importer.derived_id("ev", &format!("fix of {}\n{index}", finding.id));
        let cited = write::check_citation(tx, citation)?;
        importer
            .push(Evidence::create(&id).kind(EvidenceKind::CodeVerified).cited(cited).recorded(&recorded));
        ids.push(id);
    }
    Ok(Ok((Fix { at: recorded.at.unwrap_or(fix.at), ..fix }, ids)))
}

fn import_contradictions(importer: &mut Importer, findings: &FindingIds) -> Result<()> {
    let survey = importer.survey;
    for row in &survey.contradictions {
        let id: Id<Contradiction> = importer.derived_id("conflict", &row.id);
        if !importer.count(&id)? {
            continue;
        }
        let [a, b] = [&row.finding_a, &row.finding_b]
            .map(|name| findings.get(name.as_str()).map_or(name.as_str(), Id::as_str));
        let resolution: Option<ContradictionResolution> =
            importer.word(&id, &row.resolution.clone().filter(|word| word != "unresolved"));
        let step = survey.contradiction_resolutions.iter().rfind(|step| step.contradiction_id == row.id);
        importer.push(
            Contradiction::create(&id)
                .a(a)
                .a_kind(Kind::Finding)
                .b(b)
                .b_kind(Kind::Finding)
                .conflict_type(&row.conflict_type)
                .resolution(resolution)
                .rationale(paragraphs([step.and_then(|step| step.rationale.clone()), row.scope_note.clone()]))
                .evidence_ids(importer.evidence_ids(step.and_then(|step| step.evidence_id.as_ref())))
                .recorded(&provenance(&row.detected_at, &None)),
        );
    }
    Ok(())
}
