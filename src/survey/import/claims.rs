//! Imports claims, with their supersessions and challenges.

use std::collections::HashMap;

use super::importer::{AUTHOR, Importer, is_from_row, provenance, time_of};
use crate::format::amanuensis::{self as rows, grouped};
use crate::model::entities::{Challenge, Claim, Subsystem};
use crate::model::vocabulary::{ClaimState, EpistemicKind};
use crate::model::{EntityType, Id, Result};

pub fn import(importer: &mut Importer) -> Result<()> {
    let survey = importer.survey;
    let mut ids = HashMap::new();
    for row in &survey.claims {
        let id =
            importer.free_id(&row.claim_id, |claim: &Claim| is_from_row(&claim.recorded, &row.created_at))?;
        ids.insert(&row.claim_id, id);
    }
    let links = grouped(&survey.claim_evidence, |link| &link.claim_id);
    let events = grouped(&survey.validity_events, |event| &event.claim_id);
    let challenges = grouped(&survey.challenges, |challenge| &challenge.claim_id);
    let successors: HashMap<_, _> =
        survey.supersessions.iter().map(|step| (&step.predecessor_claim_id, step)).collect();
    let predecessors: HashMap<_, _> = survey
        .supersessions
        .iter()
        .map(|step| (&step.successor_claim_id, &step.predecessor_claim_id))
        .collect();
    for row in &survey.claims {
        let (name, id) = (&row.claim_id, &ids[&row.claim_id]);
        let supersession = successors.get(name);
        let is_ending =
            |event: &&&rows::ValidityEvent| matches!(&*event.event_type, "invalidated" | "superseded");
        let ending =
            events.get(name).into_iter().flatten().rfind(is_ending).filter(|_| row.valid_until_sha.is_some());
        let state = match (supersession, ending) {
            (Some(_), _) => ClaimState::Superseded,
            (None, Some(event)) if event.event_type == "superseded" => ClaimState::Superseded,
            _ if row.valid_until_sha.is_some() => ClaimState::Invalidated,
            _ => ClaimState::Current,
        };
        let is_new = importer.count(id)?;
        let mut edit = if is_new { Claim::create(id) } else { Claim::update(id) };
        let (against, supporting): (Vec<&rows::ClaimEvidence>, _) = links
            .get(name)
            .into_iter()
            .flatten()
            .partition(|link| link.role.as_deref() == Some("contradicts"));
        let closing = [
            supersession.and_then(|step| step.evidence_id.as_ref()),
            ending.and_then(|event| event.evidence_id.as_ref()),
        ];
        let closing = against.iter().map(|link| &link.evidence_id).chain(closing.into_iter().flatten());
        edit = edit
            .state(state)
            .superseded_by(supersession.and_then(|step| ids.get(&step.successor_claim_id)))
            .closed_reason(
                supersession
                    .and_then(|step| step.rationale.as_ref())
                    .or(ending.and_then(|event| event.reason.as_ref())),
            )
            .closing_evidence_ids(importer.evidence_ids(closing));
        if !is_new {
            // A claim that the source has closed since the last run must not stand beside its successor.
            if state != ClaimState::Current
                && importer.tx.store().get(id)?.is_some_and(|here| here.state == ClaimState::Current)
            {
                importer.remark(id, format!("the source has it as {state} by now, and so it is here"));
                importer.push(edit);
            }
            continue;
        }
        let evidence_ids = importer.evidence_ids(supporting.iter().map(|link| &link.evidence_id));
        if evidence_ids.is_empty() {
            importer.remark(id, "it has no evidence");
        }
        for challenge in challenges.get(name).into_iter().flatten() {
            let Some(outcome) = importer.word(id, &Some(challenge.outcome.clone())) else { continue };
            let (at, by) = (time_of(&challenge.created_at).unwrap_or_default(), AUTHOR.to_owned());
            edit = edit.challenges([Challenge {
                challenge: challenge.challenge.clone(),
                outcome,
                evidence_ids: Vec::new(),
                at,
                by,
            }]);
        }
        let edit = edit
            .claim_key(row.claim_key.as_deref().unwrap_or(id))
            .statement(&row.statement)
            .epistemic_kind(importer.word::<EpistemicKind, _>(id, &row.epistemic_kind))
            .subsystem_id(subsystem_of(importer, row))
            .subject_type(&row.subject_type)
            .subject_id(&row.subject_id)
            .supersedes(predecessors.get(name).and_then(|predecessor| ids.get(*predecessor)))
            .evidence_ids(evidence_ids)
            .recorded(&provenance(&row.created_at, &row.asserted_at_sha));
        importer.push(edit);
    }
    Ok(())
}

/// The subsystem that its key begins with, or else that is its subject.
fn subsystem_of(importer: &Importer, row: &rows::Claim) -> Option<Id<Subsystem>> {
    let prefix = row.claim_key.as_deref().and_then(|key| Some(key.split_once('/')?.0));
    let subject = row.subject_id.as_deref().filter(|_| row.subject_type.as_deref() == Some("subsystem"));
    prefix.into_iter().chain(subject).find_map(|name| importer.subsystems.get(name)).cloned()
}
