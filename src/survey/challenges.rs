//! Challenges: attempts to disprove a claim or a finding, kept whether or not they succeed.

use schemars::JsonSchema;
use serde::Deserialize;

use super::entry::{Entry, Support};
use super::{checks, claims, findings};
use crate::base::Tx;
use crate::model::survey::{Challenge, finding_state};
use crate::model::vocabulary::{ChallengeOutcome, ClaimState, ResolutionState};
use crate::model::{Change, Code, Draft, Error, Key, Kind, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct RecordChallenge {
    pub claim_id: Option<String>,
    pub finding_id: Option<String>,
    /// What you tried
    pub challenge: String,
    pub outcome: ChallengeOutcome,
    #[serde(flatten)]
    pub support: Support,
}

/// Gives what was challenged. Overturning closes it, and so needs the new evidence that closing does.
pub fn record(tx: &Tx, input: &RecordChallenge) -> Result<Key> {
    checks::said(&[("challenge", &input.challenge)])?;
    let entry = Entry::citing(tx, &input.support)?;
    let change = match (checks::given(&input.claim_id), checks::given(&input.finding_id)) {
        (Some(id), None) => of_claim(tx, &entry, id, input)?,
        (None, Some(id)) => of_finding(tx, &entry, id, input)?,
        _ => {
            let hint = "Give exactly one of `claim_id` and `finding_id`.";
            return Err(Error::invalid("a challenge is aimed at one claim or one finding", hint));
        }
    };
    let challenge = Challenge {
        challenge: input.challenge.trim().to_owned(),
        outcome: input.outcome,
        evidence_ids: entry.evidence_ids(),
        at: tx.at().to_owned(),
        by: tx.actor().to_owned(),
    };
    let key = change.key();
    entry.write(Draft::new(Operation::RecordChallenge, change.add("challenges", [challenge]))).map(|()| key)
}

fn of_claim(tx: &Tx, entry: &Entry, id: &str, input: &RecordChallenge) -> Result<Change> {
    // This outcome may be recorded before `supersede_claim` or after it.
    let claim = match input.outcome {
        ChallengeOutcome::Superseded => checks::existing(tx, Kind::Claim, id)?,
        _ => claims::current(tx, id)?,
    };
    if input.outcome != ChallengeOutcome::Overturned {
        return Ok(Change::update(Kind::Claim, claim.id));
    }
    entry.require_new_evidence(&claim, "overturning a claim")?;
    Ok(claims::closing(entry, &claim, ClaimState::Invalidated, &input.challenge))
}

fn of_finding(tx: &Tx, entry: &Entry, id: &str, input: &RecordChallenge) -> Result<Change> {
    let finding = checks::existing(tx, Kind::Finding, id)?;
    if input.outcome != ChallengeOutcome::Superseded
        && finding_state(&finding.fields) == ResolutionState::RuledOut
    {
        return Err(Error::new(
            Code::InvalidTransition,
            format!("the finding {} is already ruled out", finding.id),
            "If it is real after all, reopen it: `update_finding_status` with the status `confirmed-bug`.",
        ));
    }
    if input.outcome != ChallengeOutcome::Overturned {
        return Ok(Change::update(Kind::Finding, finding.id));
    }
    entry.require_new_evidence(&finding, "overturning a finding")?;
    Ok(findings::resolution(tx, entry, &finding, ResolutionState::RuledOut, &input.challenge))
}
