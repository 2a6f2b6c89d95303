use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base;
use crate::commands::{Command, Context, Effect, Group, Offer, Spec};
use crate::model::Result;
use crate::render::Output;
use crate::store::{MigrationStep, SCHEMA_VERSION, StepState};

#[derive(Deserialize, JsonSchema)]
pub struct Migrate {
    /// Change nothing, and exit 1 if a step is pending or was edited.
    #[serde(default)]
    check: bool,
}

impl Command for Migrate {
    type Output = Migrations;

    const SPEC: Spec = Spec {
        tool: "migrate",
        verb: "migrate",
        group: Group::SetUp,
        summary: "List the database's migrations, and apply the pending ones.",
        guidance: "Every command applies them as it opens the store, after making a backup.",
        example: "fieldbook migrate --check",
        effect: Effect::WritesFiles,
        offer: Offer::Never,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Migrations> {
        let location = cx.location()?;
        let before = base::migration_steps(&location, &cx.settings().git)?;
        if !self.check {
            cx.base()?;
        }
        let steps = base::migration_steps(&location, &cx.settings().git)?;
        let changed = before.iter().zip(&steps).filter(|(before, now)| before.state != now.state);
        let applied_now: Vec<&str> = changed.map(|(step, _)| step.name).collect();
        // Where there is no base there is nothing to migrate.
        let is_current = !location.exists() || steps.iter().all(|step| step.state == StepState::Applied);
        Ok(Migrations { ok: is_current, schema_version: SCHEMA_VERSION, steps, applied_now })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Migrations {
    /// Whether every step is applied.
    ok: bool,
    schema_version: i64,
    steps: Vec<MigrationStep>,
    /// The names of the steps that this call applied.
    applied_now: Vec<&'static str>,
}

impl Output for Migrations {
    fn has_failed(&self) -> bool {
        !self.ok
    }
}
