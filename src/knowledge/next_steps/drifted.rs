//! Finds every item whose code has changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::scope::Scope;
use crate::knowledge::reader::JudgedCitation;
use crate::model::entities::{CitedEvidence, SurveyEntity};
use crate::model::{Id, Item, Key, Kind, Result};

/// How many citations are read and judged together.
const BATCH: usize = 2000;

pub struct Drifted {
    pub item: Item,
    /// Those of its citations that need another look. There is at least one.
    pub citations: Vec<Rc<JudgedCitation>>,
}

/// The most important first.
pub fn find(scope: &Scope) -> Result<Vec<Drifted>> {
    let mut all = survey_items(scope)?;
    all.extend(records(scope)?);
    all.sort_by_cached_key(|drifted| drifted.item.importance());
    Ok(all)
}

fn survey_items(scope: &Scope) -> Result<Vec<Drifted>> {
    let (store, workspace) = (scope.store(), scope.knowledge.base.workspace());
    let ids = match scope.only {
        Some(_) => store.survey_ids(Kind::Evidence, scope.filter(None))?,
        None => store.judged_evidence()?,
    };
    let mut doubted: BTreeMap<Key, Vec<Rc<JudgedCitation>>> = BTreeMap::new();
    for ids in Vec::from_iter(ids.into_iter().map(Id::new)).chunks(BATCH) {
        let evidence = store.cited_evidence(ids)?;
        workspace.prepare(evidence.iter().map(|evidence| &evidence.cited));
        for CitedEvidence { id, cited, .. } in evidence {
            let drift = workspace.judge(&cited);
            if drift.state.needs_look() {
                let citation = Rc::new(JudgedCitation { label: id.into(), cited: Some(cited), drift });
                for key in store.citing(&citation.label)? {
                    doubted.entry(key).or_default().push(citation.clone());
                }
            }
        }
    }
    let mut all = Vec::new();
    for (key, citations) in doubted {
        let Some(item) = scope.item(&key)? else { continue };
        if let Item::Survey(SurveyEntity::Disposition(verdict), _) = &item
            && store.get(&verdict.concern_code)?.is_some_and(|concern| concern.retired)
        {
            continue;
        }
        all.push(Drifted { item, citations });
    }
    Ok(all)
}

fn records(scope: &Scope) -> Result<Vec<Drifted>> {
    let (store, mut ids, mut all) = (scope.store(), Vec::new(), Vec::new());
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
    for ids in ids.chunks(BATCH) {
        let items = ids.iter().map(|id| scope.knowledge.indexed_item(&Key::record(id)));
        let items = items.collect::<Result<Vec<_>>>()?;
        scope.knowledge.prepare(&items)?;
        for item in items {
            let mut citations = scope.knowledge.citations(&item)?;
            citations.retain(|anchor| anchor.drift.state.needs_look());
            all.extend((!citations.is_empty()).then_some(Drifted { item, citations }));
        }
    }
    Ok(all)
}
