//! How far the survey of one subsystem has come, in counts.

use super::Knowledge;
use super::coverage::FileCounts;
use crate::model::Kind;
use crate::model::Result;
use crate::model::entities::Subsystem;
use crate::model::vocabulary::{ClaimState, ResolutionState};
use crate::store::survey::Filter;
use crate::survey::tree;

pub struct Progress {
    pub files: FileCounts,
    /// The concerns that are not retired.
    pub active_concerns: usize,
    /// How many of those have a verdict here.
    pub answered_concerns: usize,
    pub current_claims: usize,
    pub open_findings: usize,
}

impl Knowledge<'_> {
    pub fn progress(&self, subsystem: &Subsystem) -> Result<Progress> {
        let (store, id) = (self.base.store(), subsystem.id.as_str());
        let count = |kind, subsystem_id, state| {
            store
                .survey_ids(kind, Filter { subsystem_id, state: Some(state), ..Filter::default() })
                .map(|ids| ids.len())
        };
        let mut files = FileCounts::default();
        store.ledger_of(&subsystem.id)?.iter().for_each(|row| files.add(tree::standing(self.base, row)));
        let active_concerns = count(Kind::Concern, None, "active")?;
        Ok(Progress {
            files,
            active_concerns,
            answered_concerns: active_concerns.saturating_sub(store.unanswered_concerns(id)?),
            current_claims: count(Kind::Claim, Some(id), ClaimState::Current.as_str())?,
            open_findings: count(Kind::Finding, Some(id), ResolutionState::Open.as_str())?,
        })
    }
}
