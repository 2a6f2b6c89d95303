//! Steps for the items whose code has changed.

use std::collections::BTreeMap;

use serde_json::json;

use super::scope::Scope;
use crate::model::cited::Drift;
use crate::model::entities::SurveyEntity;
use crate::model::{Id, Item, Key, Kind, Result};
use crate::survey::next_step::NextStep;

pub fn steps(scope: &Scope) -> Result<Vec<NextStep>> {
    Ok([survey_items(scope)?, records(scope)?].concat())
}

fn survey_items(scope: &Scope) -> Result<Vec<NextStep>> {
    let (store, workspace) = (scope.store(), scope.knowledge.base.workspace());
    let ids = match scope.only {
        Some(_) => store.survey_ids(Kind::Evidence, scope.filter(None))?,
        None => store.judged_evidence()?,
    };
    let mut doubted: BTreeMap<Key, (Vec<String>, Vec<String>)> = BTreeMap::new();
    for ids in Vec::from_iter(ids.into_iter().map(Id::new)).chunks(2000) {
        let evidence = store.cited_evidence(ids)?;
        workspace.prepare(evidence.iter().map(|evidence| &evidence.cited));
        for one in &evidence {
            let drift = workspace.judge(&one.cited);
            for key in if drift.state.needs_look() { store.citing(&one.id)? } else { Vec::new() } {
                let (ids, places) = doubted.entry(key).or_default();
                ids.push(one.id.to_string());
                places.push(describe(&one.cited.location().to_string(), &drift));
            }
        }
    }
    let (mut steps, mut doubted) = (Vec::new(), Vec::from_iter(doubted));
    doubted.sort_by_key(|(key, _)| (key.kind != Kind::Finding, key.kind != Kind::Claim));
    for (key, (ids, places)) in &doubted {
        let Some(item) = scope.item(key)? else { continue };
        if let Item::Survey(SurveyEntity::Disposition(verdict), _) = &item
            && store.get(&verdict.concern_code)?.is_some_and(|concern| concern.retired)
        {
            continue;
        }
        steps.push(drifted(&item, places, ids));
    }
    Ok(steps)
}

fn records(scope: &Scope) -> Result<Vec<NextStep>> {
    let (store, mut ids, mut steps) = (scope.store(), Vec::new(), Vec::new());
    match &scope.only {
        None => ids = store.anchored_records()?,
        Some(subsystem_id) => {
            for row in store.ledger_of(subsystem_id)? {
                ids.extend(
                    store.records_anchored_under(&row.file_path)?.into_iter().map(|one| one.concept_id),
                );
            }
            ids.sort();
            ids.dedup();
        }
    }
    for id in ids {
        let record = scope.knowledge.indexed_item(&Key::record(&id))?;
        let anchors = scope.knowledge.citations(&record)?;
        let doubts = anchors.iter().filter(|anchor| anchor.drift.state.needs_look());
        let places: Vec<String> = doubts.map(|anchor| describe(&anchor.label, &anchor.drift)).collect();
        steps.extend((!places.is_empty()).then(|| drifted(&record, &places, &[id])));
    }
    Ok(steps)
}

fn describe(place: &str, drift: &Drift) -> String {
    format!("{place} is {}", drift.state)
}

fn drifted(item: &Item, places: &[String], ids: &[String]) -> NextStep {
    let reason = format!(
        "the code under {} has drifted ({}): read it, and make this call if the knowledge still holds \
         (with a `citation` if the code is gone or ambiguous); otherwise {}",
        item.key(),
        places.join(", "),
        remedy(item)
    );
    let call = json!({"ids": ids, "note": "<why it still holds>"});
    NextStep::new("drifted", reason, "reanchor", call).of(item.subsystem_id())
}

/// What to do with an item that no longer holds.
fn remedy(item: &Item) -> &'static str {
    let Item::Survey(entity, _) = item else { return "write a record that supersedes it" };
    match entity {
        SurveyEntity::Claim(_) => "call `supersede_claim` or `invalidate_claim`",
        SurveyEntity::Finding(finding) if finding.state.is_fixed() => {
            "reopen it with `update_finding_status`"
        }
        SurveyEntity::Finding(_) => "call `update_finding_status` with `fixed` or `ruled-out`",
        SurveyEntity::Disposition(_) => "call `set_disposition` again",
        SurveyEntity::Term(_) => "call `define_term` with new evidence",
        _ => "call `resolve_field_note`",
    }
}
