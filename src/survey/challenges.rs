//! Challenges: attempts to disprove a claim or a finding, kept whether or not they succeed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::write::{Support, SurveyWrite};
use super::{arguments, claims, findings};
use crate::base::Tx;
use crate::model::entities::{Challenge, Claim, Finding};
use crate::model::vocabulary::{ChallengeOutcome, ClaimState, ResolutionState};
use crate::model::{Change, Code, Draft, Edit, EntityType, Error, Id, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct RecordChallenge {
    pub claim_id: Option<Id<Claim>>,
    pub finding_id: Option<Id<Finding>>,
    /// What you tried
    pub challenge: String,
    pub outcome: ChallengeOutcome,
    #[serde(flatten)]
    pub support: Support,
}

/// It has the id of the one claim or finding that was challenged.
#[derive(Serialize, JsonSchema)]
pub struct ChallengeRecorded {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim_id: Option<Id<Claim>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding_id: Option<Id<Finding>>,
    pub outcome: ChallengeOutcome,
}

/// Overturning closes what was challenged, and so needs the new evidence that closing does.
pub fn record(tx: &Tx, input: &RecordChallenge) -> Result<ChallengeRecorded> {
    arguments::require_texts(&[("challenge", &input.challenge)])?;
    let write = SurveyWrite::citing(tx, &input.support)?;
    let challenge = Challenge {
        challenge: input.challenge.trim().to_owned(),
        outcome: input.outcome,
        evidence_ids: write.evidence_ids(),
        at: tx.at().to_owned(),
        by: tx.actor().to_owned(),
    };
    let (claim_id, finding_id) =
        (arguments::given_id(&input.claim_id), arguments::given_id(&input.finding_id));
    let change: Change = match (&claim_id, &finding_id) {
        (Some(id), None) => of_claim(tx, &write, id, input)?.challenges([challenge]).into(),
        (None, Some(id)) => of_finding(tx, &write, id, input)?.challenges([challenge]).into(),
        _ => {
            let hint = "Give exactly one of `claim_id` and `finding_id`.";
            return Err(Error::invalid("a challenge is aimed at one claim or one finding", hint));
        }
    };
    write.record(Draft::new(Operation::RecordChallenge, change))?;
    Ok(ChallengeRecorded { claim_id, finding_id, outcome: input.outcome })
}

fn of_claim(tx: &Tx, write: &SurveyWrite, id: &Id<Claim>, input: &RecordChallenge) -> Result<Edit<Claim>> {
    // This outcome may be recorded before `supersede_claim` or after it.
    let claim = match input.outcome {
        ChallengeOutcome::Superseded => arguments::existing(tx, id)?,
        _ => claims::current(tx, id)?,
    };
    if input.outcome != ChallengeOutcome::Overturned {
        return Ok(Claim::update(&claim.id));
    }
    write.require_new_evidence(&claim, "overturning a claim")?;
    Ok(claims::closing(write, &claim, ClaimState::Invalidated, &input.challenge))
}

fn of_finding(
    tx: &Tx,
    write: &SurveyWrite,
    id: &Id<Finding>,
    input: &RecordChallenge,
) -> Result<Edit<Finding>> {
    let finding = arguments::existing(tx, id)?;
    if input.outcome != ChallengeOutcome::Superseded && finding.state == ResolutionState::RuledOut {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("the finding {} is already ruled out", finding.id),
            "If it is real after all, reopen it: `update_finding_status` with the status `confirmed-bug`.",
        ));
    }
    if input.outcome != ChallengeOutcome::Overturned {
        return Ok(Finding::update(&finding.id));
    }
    write.require_new_evidence(&finding, "overturning a finding")?;
    Ok(findings::resolution(tx, write, &finding, ResolutionState::RuledOut, &input.challenge))
}
