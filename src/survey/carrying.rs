//! Carries findings over from an archived survey, so that starting afresh loses nothing that is open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments;
use super::write::{Support, SurveyWrite};
use crate::base::{Archive, Tx};
use crate::model::entities::{CarriedFinding, Evidence, Finding};
use crate::model::vocabulary::{CarriedOutcome, ResolutionState, Severity};
use crate::model::{
    Code, Draft, Edit, EntityType, Error, Event, History, Id, Key, Kind, Operation, Result, Step, offenders,
};

/// How much one event carries, so that its line stays well within the limit.
const EVENT_BYTES: usize = 1 << 20;

#[derive(Deserialize, JsonSchema)]
pub struct CarryFindings {
    /// An archived base, its log or its memory.db
    pub source: String,
    pub reason: String,
    pub ref_sha: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct FindingsCarried {
    /// The findings that the archive holds. All of them are now here.
    pub expected: usize,
    pub carried: usize,
    pub already_carried: usize,
    /// Of those carried by this call, the ones that await an outcome.
    pub open: usize,
    pub source_generations: BTreeSet<String>,
}

/// One finding of the archive, under the generation that filed it and its id there.
struct ArchivedFinding {
    generation: String,
    id: String,
    symptom: String,
    root_cause: String,
    severity: Option<Severity>,
    business_context: Option<String>,
    subsystem_id: Option<String>,
    state: ResolutionState,
    locations: Vec<String>,
    is_closed: bool,
}

impl ArchivedFinding {
    fn of_finding(finding: Finding, generation: &str, locations: Vec<String>) -> Self {
        let Finding { id, symptom, root_cause, severity, business_context, subsystem_id, state, .. } =
            finding;
        // Where two branches disagree, one of them may hold that it is still open.
        let is_closed = state.is_closed() && !finding.is_contested;
        let (generation, id, subsystem_id) =
            (generation.to_owned(), id.into(), subsystem_id.map(String::from));
        Self {
            generation,
            id,
            symptom,
            root_cause,
            severity,
            business_context,
            subsystem_id,
            state,
            locations,
            is_closed,
        }
    }

    /// `None` if the archive had settled it.
    fn of_carried(carried: CarriedFinding) -> Option<Self> {
        (carried.outcome.is_none() || carried.is_contested).then(|| Self {
            generation: carried.source_generation,
            id: carried.source_id,
            symptom: carried.symptom,
            root_cause: carried.root_cause,
            severity: carried.severity,
            business_context: carried.business_context,
            subsystem_id: carried.source_subsystem_id,
            state: carried.source_state.unwrap_or(ResolutionState::Open),
            locations: carried.locations,
            is_closed: false,
        })
    }

    fn creation(&self, id: &Id<CarriedFinding>) -> Edit<CarriedFinding> {
        CarriedFinding::create(id)
            .source_generation(&self.generation)
            .source_id(&self.id)
            .outcome(self.is_closed.then_some(CarriedOutcome::ArchivedTerminal))
            .symptom(&self.symptom)
            .root_cause(&self.root_cause)
            .severity(self.severity)
            .business_context(&self.business_context)
            .source_subsystem_id(&self.subsystem_id)
            .source_state(self.state)
            .locations(&self.locations)
            .without_removals()
    }
}

pub fn carry(tx: &Tx, input: &CarryFindings) -> Result<FindingsCarried> {
    arguments::require_texts(&[("source", &input.source), ("reason", &input.reason)])?;
    let source = tx.workspace().root().join(Path::new(input.source.trim()));
    let archived = findings_of(Archive::read(&source, tx.dir())?)?;
    let mut result = FindingsCarried { expected: archived.len(), ..FindingsCarried::default() };
    let (mut batches, mut room): (Vec<Vec<Edit<CarriedFinding>>>, usize) = (Vec::new(), 0);
    for (carried_id, finding) in archived {
        result.source_generations.insert(finding.generation.clone());
        if tx.store().get(&carried_id)?.is_some() {
            result.already_carried += 1;
            continue;
        }
        let change = finding.creation(&carried_id).reason(input.reason.trim());
        let size = change.size() + 500;
        match batches.last_mut().filter(|_| size <= room) {
            Some(batch) => batch.push(change),
            None => (room, ()) = (EVENT_BYTES, batches.push(vec![change])),
        }
        room = room.saturating_sub(size);
        result.carried += 1;
        result.open += usize::from(!finding.is_closed);
    }
    for batch in batches {
        let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
        let Some(first) = batch.first().map(|first| first.id().key()) else { continue };
        let draft = Draft::about(Operation::CarryFindings, first)
            .with(batch.into_iter().map(|change| write.signed(change)));
        write.record(draft.note(input.reason.trim()))?;
    }
    Ok(result)
}

/// Every finding of the archive by its carried id, with those that the archive had itself carried and
/// not yet settled. Refuses if the archive shows signs of one that cannot be read.
fn findings_of(archive: Archive) -> Result<BTreeMap<Id<CarriedFinding>, ArchivedFinding>> {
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
    let place = |id: &Id<Evidence>| {
        let evidence = Evidence::read(&histories.get(&id.key())?.fold()?);
        Some(evidence.cited?.location().to_string())
    };
    let mut lost: BTreeSet<String> = archive.named_findings.into_iter().collect();
    lost.retain(|id| !histories.contains_key(&Key::new(Kind::Finding, id)));
    let mut archived = BTreeMap::new();
    for (key, history) in histories.iter().filter(|(key, _)| key.kind != Kind::Evidence) {
        let filed = history.steps().iter().find(|step| step.change.create);
        let (Some(entity), Some(generation)) =
            (history.fold(), filed.and_then(|step| generations.get(&step.event_id)))
        else {
            lost.insert(key.id.clone());
            continue;
        };
        let finding = if key.kind == Kind::Finding {
            let finding = Finding::read(&entity);
            let locations = finding.evidence_ids.iter().filter_map(place).collect();
            ArchivedFinding::of_finding(finding, generation, locations)
        } else if let Some(unsettled) = ArchivedFinding::of_carried(CarriedFinding::read(&entity)) {
            unsettled
        } else {
            continue;
        };
        archived.insert(CarriedFinding::id_of(&finding.generation, &finding.id), finding);
    }
    if lost.is_empty() {
        return Ok(archived);
    }
    let (found, lost) = (archived.len(), Vec::from_iter(lost));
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
    pub carried_id: Id<CarriedFinding>,
    pub outcome: CarriedOutcome,
    pub rationale: String,
    pub successor_id: Option<Id<Finding>>,
    #[serde(flatten)]
    pub support: Support,
}

#[derive(Serialize, JsonSchema)]
pub struct CarriedSettled {
    pub carried_id: Id<CarriedFinding>,
    pub outcome: CarriedOutcome,
}

pub fn settle(tx: &Tx, input: &RecordCarriedOutcome) -> Result<CarriedSettled> {
    arguments::require_texts(&[("rationale", &input.rationale)])?;
    let carried = arguments::existing(tx, &input.carried_id)?;
    let refuse = |fact: String, hint: &str| Err(Error::new(Code::InvalidTransition, fact, hint));
    if let Some(outcome) = carried.outcome {
        return refuse(
            format!("{} is already settled as `{outcome}`", carried.id),
            "If the defect is there after all, file it with `add_finding`.",
        );
    }
    let write = SurveyWrite::citing(tx, &input.support)?;
    let successor =
        arguments::given_id(&input.successor_id).map(|id| arguments::existing(tx, &id)).transpose()?;
    match (input.outcome, &successor) {
        (CarriedOutcome::ArchivedTerminal, _) => {
            let fact = format!("{} was open in the archive, so it cannot be `archived-terminal`", carried.id);
            return refuse(fact, "Give it a successor, rule it out, or show that it was repaired.");
        }
        (CarriedOutcome::SuccessorFinding, Some(finding)) if finding.state == ResolutionState::RuledOut => {
            return refuse(
                format!("the successor {} is ruled out", finding.id),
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
        (outcome, None) => write.require_evidence(&format!("the outcome `{outcome}`"))?,
    }
    let change = CarriedFinding::update(&carried.id)
        .outcome(input.outcome)
        .successor_id(successor.map(|finding| finding.id))
        .rationale(input.rationale.trim())
        .evidence_ids(write.evidence_ids());
    write.record(Draft::new(Operation::RecordCarriedOutcome, change))?;
    Ok(CarriedSettled { carried_id: input.carried_id.clone(), outcome: input.outcome })
}
