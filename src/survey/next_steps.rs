//! All that the survey owes, most urgent first. Doing the steps in order leads to `mapped`.

use std::collections::BTreeMap;

use serde_json::json;

use super::entry::Evidence;
use super::gates::Gates;
use super::step::{Step, citations, one_of};
use super::{checks, subsystems};
use crate::base::Base;
use crate::model::cited::Drift;
use crate::model::survey::{finding_state, regressions, subsystem_status};
use crate::model::vocabulary::{
    CarriedOutcome, ContradictionResolution, ResolutionState, Severity, SubsystemStatus,
};
use crate::model::{Entity, Key, Kind, Result};
use crate::store::survey::Filter;

/// The kind of a gate that was met when the subsystem passed it, and no longer is.
const LAPSED: &str = "lapsed-gate";

/// The steps for one subsystem, or for the whole base.
pub fn list(base: &Base, subsystem_id: &Option<String>) -> Result<Vec<Step>> {
    let subsystem_id = checks::subsystem(base, subsystem_id)?;
    let planner = Planner { base, gates: Gates::new(base), only: subsystem_id.as_deref() };
    let mut steps = [planner.contests()?, planner.drift()?, planner.obligations()?].concat();
    let subsystems = planner.entities(Kind::Subsystem, None)?;
    for subsystem in &subsystems {
        steps.extend(planner.ladder(subsystem)?);
    }
    // One reconciliation serves every subsystem that is already mapped.
    let mut is_first = true;
    steps
        .retain(|step| (step.kind, step.tool) != (LAPSED, "detect_changes") || std::mem::take(&mut is_first));
    steps.extend(planner.regressions()?.into_iter().chain(planner.leads()?));
    if planner.only.is_none() {
        steps.extend(planner.frontier(subsystems.is_empty())?);
    }
    Ok(steps)
}

struct Planner<'a> {
    base: &'a Base,
    gates: Gates<'a>,
    only: Option<&'a str>,
}

impl Planner<'_> {
    fn entities(&self, kind: Kind, state: Option<&str>) -> Result<Vec<Entity>> {
        let store = self.base.store();
        let ids = store.survey_ids(kind, Filter { subsystem_id: self.only, state, ..Filter::default() })?;
        ids.iter().filter_map(|id| store.entity(kind, id).transpose()).collect()
    }

    /// The entity, if it bears on the subsystem that was asked about.
    fn wanted(&self, key: &Key) -> Result<Option<Entity>> {
        let is_own = |entity: &Entity, only: &str| match key.kind {
            Kind::Subsystem => entity.id == only,
            Kind::Concern => true,
            _ => {
                let owners = ["subsystem_id", "party_a", "party_b"].map(|field| entity.fields.str(field));
                owners.contains(&only) || entity.fields.texts("subsystem_ids").contains(&only)
            }
        };
        let entity = self.base.store().entity(key.kind, &key.id)?;
        Ok(entity.filter(|entity| self.only.is_none_or(|only| is_own(entity, only))))
    }

    fn contests(&self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for key in self.base.store().contested()? {
            let Some(entity) = self.wanted(&key)? else { continue };
            let sides: Vec<String> = entity
                .sides
                .iter()
                .map(|side| format!("{} says {}", side.event, side.values.to_json()))
                .collect();
            let reason = format!("two branches disagree about {key}: {}", sides.join(", and "));
            let call = json!({"conceptId": key.to_string(), "side": "<the event that is right>"});
            steps.push(
                Step::new("contested", reason, "kb_resolve", call).of(entity.fields.text("subsystem_id")),
            );
        }
        for claim_key in self.base.store().forked_claim_keys()? {
            let claims = self.base.store().current_claims_with_key(&claim_key)?;
            let Some(claim) =
                self.wanted(&Key::new(Kind::Claim, claims.first().map_or("", String::as_str)))?
            else {
                continue;
            };
            let what = format!("a merge left several claims current for the key {claim_key}");
            let call = |_: &str| json!({"claim_id": "<the one that is wrong>", "reason": "<why>", "citations": citations()});
            let step = Step::for_each("forked-key", &what, &claims, "invalidate_claim", call);
            steps.extend(step.map(|step| step.of(claim.fields.text("subsystem_id"))));
        }
        Ok(steps)
    }

    fn drift(&self) -> Result<Vec<Step>> {
        let (store, workspace) = (self.base.store(), self.base.workspace());
        let ids = match self.only {
            Some(_) => {
                store.survey_ids(Kind::Evidence, Filter { subsystem_id: self.only, ..Filter::default() })?
            }
            None => store.judged_evidence()?,
        };
        let mut doubted: BTreeMap<Key, Vec<(String, String)>> = BTreeMap::new();
        for ids in ids.chunks(2000) {
            let evidence = Evidence::load(self.base, ids.iter().map(String::as_str))?;
            workspace.prepare(evidence.iter().map(|evidence| &evidence.cited));
            for Evidence { id, cited, .. } in &evidence {
                let drift = workspace.judge(cited);
                for key in if drift.state.needs_look() { store.citing(id)? } else { Vec::new() } {
                    doubted
                        .entry(key)
                        .or_default()
                        .push((id.clone(), describe(&cited.location().to_string(), &drift)));
                }
            }
        }
        let mut steps = Vec::new();
        let mut doubted = Vec::from_iter(doubted);
        doubted.sort_by_key(|(key, _)| (key.kind != Kind::Finding, key.kind != Kind::Claim));
        for (key, drifts) in &doubted {
            let Some(entity) = self.wanted(key)? else { continue };
            let concern = store.entity(Kind::Concern, entity.fields.str("concern_code"))?;
            if concern.is_some_and(|concern| concern.fields.flag("retired")) {
                continue;
            }
            let (ids, places): (Vec<&String>, Vec<&str>) =
                drifts.iter().map(|(id, place)| (id, place.as_str())).unzip();
            steps.push(
                drifted(key, &places, json!(ids), remedy(key.kind, &entity))
                    .of(entity.fields.text("subsystem_id")),
            );
        }
        steps.extend(self.drifted_records()?);
        Ok(steps)
    }

    fn drifted_records(&self) -> Result<Vec<Step>> {
        let store = self.base.store();
        let mut ids = Vec::new();
        match self.only {
            None => ids = store.anchored_records()?,
            Some(id) => {
                for row in store.ledger_of(id)? {
                    ids.extend(
                        store
                            .records_anchored_under(&row.file_path)?
                            .into_iter()
                            .map(|anchor| anchor.concept_id),
                    );
                }
                ids.sort();
                ids.dedup();
            }
        }
        let mut steps = Vec::new();
        for id in ids {
            let Some(record) = store.record(&id)?.filter(|record| record.standing().is_live()) else {
                continue;
            };
            let anchors = self.base.workspace().anchor_drifts(&record);
            let doubts = anchors.iter().filter(|anchor| anchor.drift.state.needs_look());
            let places: Vec<String> =
                doubts.map(|anchor| describe(&anchor.anchor.label(), &anchor.drift)).collect();
            if !places.is_empty() {
                let places: Vec<&str> = places.iter().map(String::as_str).collect();
                steps.push(drifted(
                    &Key::record(&id),
                    &places,
                    json!([id]),
                    "write a record that supersedes it",
                ));
            }
        }
        Ok(steps)
    }

    /// What was begun and must be brought to an end.
    fn obligations(&self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for carried in self.entities(Kind::Carried, Some("open"))? {
            let reason =
                format!("a finding of an earlier survey has no outcome: {}", carried.fields.str("symptom"));
            let call = json!({
                "carried_id": carried.id, "outcome": one_of(&CarriedOutcome::WORDS[..3]),
                "rationale": "<why>", "citations": citations(),
            });
            steps.push(Step::new("carried", reason, "record_carried_outcome", call));
        }
        for conflict in self.entities(Kind::Contradiction, Some("open"))? {
            let [a, b, how] = ["a", "b", "conflict_type"].map(|field| conflict.fields.str(field));
            let call = json!({"id": conflict.id, "resolution": one_of(ContradictionResolution::WORDS), "rationale": "<why>", "citations": citations()});
            steps.push(Step::new(
                "contradiction",
                format!("{a} and {b} conflict: {how}"),
                "resolve_contradiction",
                call,
            ));
        }
        for finding in
            self.entities(Kind::Finding, Some(ResolutionState::FixedPendingVerification.as_str()))?
        {
            let reason = format!("the fix of the finding {} has not been verified", finding.id);
            let call = json!({"finding_id": finding.id, "verification_note": "<how you checked>", "citations": citations()});
            steps.push(
                Step::new("unverified-fix", reason, "verify_finding_fix", call)
                    .of(finding.fields.text("subsystem_id")),
            );
        }
        Ok(steps)
    }

    /// Each rung's unmet gates, and the climb to it. A rung that is held may have lapsed since.
    fn ladder(&self, subsystem: &Entity) -> Result<Vec<Step>> {
        let status = subsystem_status(&subsystem.fields);
        if status == SubsystemStatus::Deferred && self.only.is_none() {
            return Ok(Vec::new());
        }
        let mut steps: Vec<Step> = Vec::new();
        for rung in SubsystemStatus::ladder() {
            let unmet = self.gates.unmet(subsystem, rung)?.into_iter();
            if rung <= status.rung() {
                steps.extend(unmet.map(|step| Step { kind: LAPSED, ..step }));
                continue;
            }
            steps.extend(unmet);
            if rung >= subsystems::highest_rung(subsystem) {
                let when = if steps.iter().any(|step| step.kind != LAPSED) { "then" } else { "now" };
                let reason = format!("{} can {when} become `{rung}`", subsystem.id);
                let call = json!({"id": subsystem.id, "status": rung});
                steps.push(
                    Step::new("advance", reason, "update_subsystem_status", call).of(Some(&subsystem.id)),
                );
            }
        }
        // An empty ledger fails two gates, and one call mends both.
        let mut is_first = true;
        steps.retain(|step| step.tool != "add_files_to_scope" || std::mem::take(&mut is_first));
        steps.extend(self.unfiled_bugs(&subsystem.id)?);
        // Only the last gate asks that the files were read, but all that is said of them should follow it.
        steps.sort_by_key(|step| match (step.kind, step.tool, step.gate) {
            (LAPSED, ..) | (_, "add_files_to_scope", Some(SubsystemStatus::Structural)) => 0,
            _ if step.arguments["status"] == SubsystemStatus::Scoping.as_str() => 0,
            (_, "update_file_classification", _) => 1,
            _ => 2,
        });
        Ok(steps)
    }

    /// A verdict is on no list of defects, so a bug that is only a verdict would be lost.
    fn unfiled_bugs(&self, id: &str) -> Result<Option<Step>> {
        let (store, own) = (self.base.store(), Filter { subsystem_id: Some(id), ..Filter::default() });
        if !store.survey_ids(Kind::Finding, own)?.is_empty() {
            return Ok(None);
        }
        let bugs = store.survey_ids(Kind::Disposition, Filter { state: Some("confirmed-bug"), ..own })?;
        let call = |_: &str| {
            json!({
                "subsystem_id": id, "symptom": "<what goes wrong>", "root_cause": "<why>",
                "severity": one_of(Severity::WORDS), "citations": citations(),
            })
        };
        let what = "it has no finding, though these verdicts confirm a bug";
        Ok(Step::for_each("unfiled-bug", what, &bugs, "add_finding", call).map(|step| step.of(Some(id))))
    }

    fn regressions(&self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for finding in self.entities(Kind::Finding, Some(ResolutionState::Open.as_str()))? {
            if regressions(&finding.fields) > 0 {
                let reason =
                    format!("the finding {} came back after its fix was verified: fix it again", finding.id);
                let call = json!({"finding_id": finding.id, "status": "fixed", "resolution_note": "<what was changed>"});
                steps.push(
                    Step::new("regression", reason, "update_finding_status", call)
                        .of(finding.fields.text("subsystem_id")),
                );
            }
        }
        Ok(steps)
    }

    fn leads(&self) -> Result<Option<Step>> {
        let filter = Filter { subsystem_id: self.only, state: Some("open"), ..Filter::default() };
        let notes = self.base.store().survey_ids(Kind::Note, filter)?;
        let call = |id: &str| json!({"id": id, "follow_up": "<what came of it>"});
        Ok(Step::for_each(
            "lead",
            "field notes that were not followed up",
            &notes,
            "resolve_field_note",
            call,
        ))
    }

    /// The code that no subsystem has taken on.
    fn frontier(&self, is_first: bool) -> Result<Option<Step>> {
        let call = json!({"id": "<short-name>", "name": "<name>", "purpose": "<what it is for>"});
        if is_first {
            let reason = "no subsystem has been named: choose a part of the code that has one job";
            return Ok(Some(Step::new("start", reason, "upsert_subsystem", call)));
        }
        let what = "files in no ledger, for a new subsystem or for `add_files_to_scope`";
        Ok(Step::for_each(
            "unledgered",
            what,
            &self.gates.comparison()?.unledgered,
            "upsert_subsystem",
            |_| call,
        ))
    }
}

fn describe(place: &str, drift: &Drift) -> String {
    format!("{place} is {}", drift.state)
}

fn drifted(key: &Key, places: &[&str], ids: serde_json::Value, otherwise: &str) -> Step {
    let reason = format!(
        "the code under {key} has drifted ({}): read it, and make this call if the knowledge still holds \
         (with a `citation` if the code is gone or ambiguous); otherwise {otherwise}",
        places.join(", ")
    );
    Step::new("drifted", reason, "reanchor", json!({"ids": ids, "note": "<why it still holds>"}))
}

/// What to do with knowledge that no longer holds.
fn remedy(kind: Kind, entity: &Entity) -> &'static str {
    match kind {
        Kind::Claim => "call `supersede_claim` or `invalidate_claim`",
        Kind::Finding if finding_state(&entity.fields).is_fixed() => "reopen it with `update_finding_status`",
        Kind::Finding => "call `update_finding_status` with `fixed` or `ruled-out`",
        Kind::Disposition => "call `set_disposition` again",
        Kind::Term => "call `define_term` with new evidence",
        _ => "call `resolve_field_note`",
    }
}
