//! The work that the base still needs, most urgent first. Doing the steps in order leads to `mapped`.

mod contests;
mod drift;
mod ladder;
mod open_items;
mod scope;

use schemars::JsonSchema;
use serde::Serialize;

use super::reader::Knowledge;
use crate::model::entities::Subsystem;
use crate::model::{Id, Result};
use crate::survey::arguments;
use crate::survey::gates::Gates;
pub use crate::survey::next_step::NextStep;
use scope::Scope;

/// One page of the steps.
#[derive(Serialize, JsonSchema)]
pub struct NextSteps {
    pub steps: Vec<NextStep>,
    /// The number of steps on all pages.
    pub total: usize,
    pub next_cursor: Option<String>,
}

impl Knowledge<'_> {
    /// The steps for one subsystem, or for the whole base.
    pub fn next_steps(&self, subsystem_id: &Option<Id<Subsystem>>) -> Result<Vec<NextStep>> {
        let scope = Scope { knowledge: self, only: arguments::optional_id(self.base, subsystem_id)? };
        let (gates, subsystems) = (Gates::new(self.base), scope.list::<Subsystem>(None)?);
        let mut steps = [
            contests::steps(&scope)?,
            drift::steps(&scope)?,
            open_items::unfinished(&scope)?,
            ladder::steps(&scope, &gates, &subsystems)?,
            open_items::regressions(&scope)?,
        ]
        .concat();
        steps.extend(open_items::notes(&scope)?);
        if scope.only.is_none() {
            steps.extend(ladder::unsurveyed(&gates, subsystems.is_empty())?);
        }
        Ok(steps)
    }

    /// The gates that a subsystem met when it passed them, and no longer does.
    pub fn lapsed_gates(&self, subsystem: &Subsystem) -> Result<Vec<NextStep>> {
        ladder::lapsed(&Gates::new(self.base), subsystem)
    }
}
