//! Carries findings over from an archived survey, so that starting afresh loses nothing that is open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks;
use super::entry::{Entry, Support};
use crate::base::{Archive, Tx};
use crate::model::cited::Cited;
use crate::model::survey::{finding_state, scoped_id};
use crate::model::vocabulary::{CarriedOutcome, ResolutionState};
use crate::model::{
    Change, Code, Draft, Error, Event, Fields, History, Key, Kind, Operation, Result, Step, offenders,
};

/// How much one event carries, so that its line stays well within the limit.
const EVENT_BYTES: usize = 1 << 20;

/// What a carried finding keeps of what was said of it.
const KEPT: [&str; 7] = [
    "symptom",
    "root_cause",
    "severity",
    "business_context",
    "source_subsystem_id",
    "source_state",
    "locations",
];

#[derive(Deserialize, JsonSchema)]
pub struct CarryFindings {
    /// An archived base, its log or its memory.db
    pub source: String,
    pub reason: String,
    pub ref_sha: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Carried {
    /// The findings that the archive holds. All of them are now here.
    pub expected: usize,
    pub carried: usize,
    pub already_carried: usize,
    /// Of those carried by this call, the ones that await an outcome.
    pub open: usize,
    pub source_generations: BTreeSet<String>,
}

/// One finding of the archive, under the generation that filed it and its id there.
struct Inherited {
    generation: String,
    id: String,
    fields: Fields,
    is_closed: bool,
}

pub fn carry(tx: &Tx, input: &CarryFindings) -> Result<Carried> {
    checks::said(&[("source", &input.source), ("reason", &input.reason)])?;
    let source = tx.workspace().root().join(Path::new(input.source.trim()));
    let inherited = inherit(Archive::read(&source, tx.dir())?)?;
    let mut result = Carried { expected: inherited.len(), ..Carried::default() };
    let (mut batches, mut room): (Vec<Vec<Change>>, usize) = (Vec::new(), 0);
    for (carried_id, Inherited { generation, id, fields, is_closed }) in inherited {
        result.source_generations.insert(generation.clone());
        if tx.store().entity(Kind::Carried, &carried_id)?.is_some() {
            result.already_carried += 1;
            continue;
        }
        let mut change = Change::create(Kind::Carried, carried_id)
            .set("source_generation", generation)
            .set("source_id", id)
            .set("outcome", is_closed.then_some(CarriedOutcome::ArchivedTerminal))
            .stamp("reason", input.reason.trim());
        change.stamp.extend(fields.into_iter().filter(|(field, _)| KEPT.contains(&field.as_str())));
        let size = change.stamp.to_json().len() + 500;
        match batches.last_mut().filter(|_| size <= room) {
            Some(batch) => batch.push(change),
            None => (room, ()) = (EVENT_BYTES, batches.push(vec![change])),
        }
        room = room.saturating_sub(size);
        result.carried += 1;
        result.open += usize::from(!is_closed);
    }
    for batch in batches {
        let entry = Entry::open(tx, input.ref_sha.as_deref())?;
        let Some(first) = batch.first().map(Change::key) else { continue };
        let draft = Draft::about(Operation::CarryFindings, first)
            .with(batch.into_iter().map(|change| entry.signed(change)));
        entry.write(draft.note(input.reason.trim()))?;
    }
    Ok(result)
}

/// Every finding of the archive by its carried id, with those that the archive had itself carried and
/// not yet settled. Refuses if the archive shows signs of one that cannot be read.
fn inherit(archive: Archive) -> Result<BTreeMap<String, Inherited>> {
    let mut steps: BTreeMap<Key, Vec<Step>> = BTreeMap::new();
    let mut generations: BTreeMap<String, String> = BTreeMap::new();
    for mut event in archive.events {
        let changes = std::mem::take(&mut event.data.changes);
        for change in
            changes.into_iter().filter(|c| matches!(c.kind, Kind::Finding | Kind::Carried | Kind::Evidence))
        {
            steps.entry(change.key()).or_default().push(Step::new(&event, change));
        }
        let Event { id, store, .. } = event;
        generations.extend(store.map(|generation| (id, generation)));
    }
    let histories: BTreeMap<Key, History> =
        steps.into_iter().map(|(key, steps)| (key, History::new(steps))).collect();
    let place = |id: &str| {
        let evidence = histories.get(&Key::new(Kind::Evidence, id))?.fold()?;
        Some(evidence.fields.typed::<Cited>("cited")?.location().to_string())
    };
    let mut lost: BTreeSet<String> = archive.named_findings.into_iter().collect();
    lost.retain(|id| !histories.contains_key(&Key::new(Kind::Finding, id)));
    let mut inherited = BTreeMap::new();
    for (key, history) in histories.iter().filter(|(key, _)| key.kind != Kind::Evidence) {
        let filed = history.steps().iter().find(|step| step.change.create);
        let (Some(entity), Some(generation)) =
            (history.fold(), filed.and_then(|step| generations.get(&step.event_id)))
        else {
            lost.insert(key.id.clone());
            continue;
        };
        // Where two branches disagree, one of them may hold that it is still open.
        let (is_contested, mut fields) = (!entity.sides.is_empty(), entity.fields);
        let finding = if key.kind == Kind::Finding {
            let (state, locations) =
                (finding_state(&fields), fields.texts("evidence_ids").into_iter().filter_map(place));
            fields.put("locations", locations.collect::<Vec<_>>());
            fields.put("source_subsystem_id", fields.value("subsystem_id").clone());
            fields.put("source_state", state);
            let is_closed = state.is_closed() && !is_contested;
            Inherited { generation: generation.clone(), id: entity.id, fields, is_closed }
        } else if fields.text("outcome").is_none() || is_contested {
            let [generation, id] =
                ["source_generation", "source_id"].map(|field| fields.str(field).to_owned());
            Inherited { generation, id, fields, is_closed: false }
        } else {
            continue;
        };
        inherited.insert(scoped_id(&finding.generation, &finding.id), finding);
    }
    if lost.is_empty() {
        return Ok(inherited);
    }
    let (found, lost) = (inherited.len(), Vec::from_iter(lost));
    Err(Error::new(
        Code::Unreadable,
        format!(
            "the archive has signs of {} findings, and the events of only {found}: it lacks {}",
            found + lost.len(),
            offenders(&lost)
        ),
        "Carry from a copy whose log is whole, or from its `memory.db`. A newer Fieldbook may have written it.",
    ))
}

#[derive(Deserialize, JsonSchema)]
pub struct RecordCarriedOutcome {
    pub carried_id: String,
    pub outcome: CarriedOutcome,
    pub rationale: String,
    pub successor_id: Option<String>,
    #[serde(flatten)]
    pub support: Support,
}

pub fn settle(tx: &Tx, input: &RecordCarriedOutcome) -> Result<()> {
    checks::said(&[("rationale", &input.rationale)])?;
    let carried = checks::existing(tx, Kind::Carried, &input.carried_id)?;
    let refuse = |fact: String, hint: &str| Err(Error::new(Code::InvalidTransition, fact, hint));
    if let Some(outcome) = carried.fields.text("outcome") {
        return refuse(
            format!("{} is already settled as `{outcome}`", carried.id),
            "If the defect is there after all, file it with `add_finding`.",
        );
    }
    let entry = Entry::citing(tx, &input.support)?;
    let successor =
        checks::given(&input.successor_id).map(|id| checks::existing(tx, Kind::Finding, id)).transpose()?;
    match (input.outcome, &successor) {
        (CarriedOutcome::ArchivedTerminal, _) => {
            let fact = format!("{} was open in the archive, so it cannot be `archived-terminal`", carried.id);
            return refuse(fact, "Give it a successor, rule it out, or show that it was repaired.");
        }
        (CarriedOutcome::SuccessorFinding, Some(heir))
            if finding_state(&heir.fields) == ResolutionState::RuledOut =>
        {
            return refuse(
                format!("the successor {} is ruled out", heir.id),
                "Use the outcome `ruled-out`, with evidence.",
            );
        }
        (CarriedOutcome::SuccessorFinding, Some(_)) => {}
        (CarriedOutcome::SuccessorFinding, None) | (_, Some(_)) => {
            let hint = "File the successor with `add_finding`, and give both; or give neither.";
            return Err(Error::invalid(
                "`successor_id` and the outcome `successor-finding` go together",
                hint,
            ));
        }
        (outcome, None) => entry.require_evidence(&format!("the outcome `{outcome}`"))?,
    }
    let change = Change::update(Kind::Carried, carried.id)
        .set("outcome", input.outcome)
        .set("successor_id", successor.map(|heir| heir.id))
        .stamp("rationale", input.rationale.trim())
        .add("evidence_ids", entry.evidence_ids());
    entry.write(Draft::new(Operation::RecordCarriedOutcome, change))
}
