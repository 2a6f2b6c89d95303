//! Carries findings over from an archived survey, so that starting afresh loses nothing that is open.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::write::{Support, SurveyWrite};
use super::{archived, arguments};
use crate::base::Tx;
use crate::model::entities::{CarriedFinding, Finding};
use crate::model::vocabulary::{CarriedOutcome, ResolutionState};
use crate::model::{Code, Draft, EntityType, Error, Id, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct CarryFindings {
    /// An archived base, its log, or a memory.db of Fieldbook or Amanuensis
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

pub fn carry(tx: &Tx, input: &CarryFindings) -> Result<FindingsCarried> {
    arguments::require_texts(&[("source", &input.source), ("reason", &input.reason)])?;
    let source = tx.workspace().root().join(input.source.trim());
    let archived = archived::findings_in(&source, tx.dir())?;
    let mut result = FindingsCarried { expected: archived.len(), ..FindingsCarried::default() };
    let (write, mut changes) = (SurveyWrite::open(tx, input.ref_sha.as_deref())?, Vec::new());
    for (carried_id, finding) in archived {
        result.source_generations.insert(finding.generation.clone());
        if tx.store().get(&carried_id)?.is_some() {
            result.already_carried += 1;
            continue;
        }
        changes.push(write.signed(finding.creation().reason(input.reason.trim())).into());
        result.carried += 1;
        result.open += usize::from(!finding.is_closed);
    }
    write.record_many(Operation::CarryFindings, changes, input.reason.trim())?;
    Ok(result)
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
