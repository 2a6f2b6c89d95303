//! The work that the base still needs, most urgent first. Doing the steps in order leads to `mapped`.

mod checks;
mod contests;
mod drift;
mod drifted;
mod ladder;
mod open_items;
mod proposals;
mod scope;

use schemars::JsonSchema;
use serde::Serialize;

use super::reader::Knowledge;
use super::start::Found;
use crate::model::entities::Subsystem;
use crate::model::{Id, Result};
use crate::survey::arguments;
pub use crate::survey::next_step::NextStep;
pub use drifted::Drifted;
pub use proposals::Proposals;
use scope::Scope;

/// One page of the steps.
#[derive(Serialize, JsonSchema)]
pub struct NextSteps {
    /// In an empty base, on the first page: what the project has to import or check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub found: Vec<Found>,
    /// The records that wait for a person to accept or reject them. Only on the first page for the whole base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposals: Option<Proposals>,
    pub steps: Vec<NextStep>,
    /// The number of steps on all pages.
    pub total: usize,
    pub next_cursor: Option<String>,
}

impl Knowledge<'_> {
    /// The steps for one subsystem, or for the whole base.
    pub fn next_steps(&self, subsystem_id: &Option<Id<Subsystem>>) -> Result<Vec<NextStep>> {
        let scope = Scope { knowledge: self, only: arguments::optional_id(self.base, subsystem_id)? };
        let (gates, subsystems) = (&self.gates, scope.list::<Subsystem>(None)?);
        let mut steps = [
            contests::steps(&scope)?,
            checks::steps(&scope)?,
            drift::steps(&scope)?,
            open_items::unfinished(&scope)?,
            ladder::steps(&scope, gates, &subsystems)?,
            open_items::regressions(&scope)?,
        ]
        .concat();
        steps.extend(open_items::notes(&scope)?);
        if scope.only.is_none() {
            steps.extend(ladder::unsurveyed(self.base, gates, subsystems.is_empty())?);
        }
        Ok(steps)
    }

    /// Names the commit behind each change in a step. It asks git, so it is for the steps that are served.
    pub fn with_commits(&self, mut step: NextStep) -> NextStep {
        for code in &mut step.code {
            let judged = code.judged.as_deref();
            code.changed_in =
                judged.and_then(|(cited, drift)| self.base.workspace().changed_in(cited, drift));
        }
        step
    }

    /// Every item whose code has changed or is gone, the most important first.
    pub fn drifted(&self) -> Result<Vec<Drifted>> {
        drifted::find(&Scope { knowledge: self, only: None })
    }

    /// The gates that a subsystem met when it passed them, and no longer does.
    pub fn lapsed_gates(&self, subsystem: &Subsystem) -> Result<Vec<NextStep>> {
        ladder::lapsed(&self.gates, subsystem)
    }
}
