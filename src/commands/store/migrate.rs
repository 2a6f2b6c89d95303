use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Effect, Group, Offer, Reply, Spec};
use crate::model::Result;
use crate::store::{SCHEMA_VERSION, StepState};

#[derive(Deserialize, JsonSchema)]
pub struct Migrate {
    /// Change nothing, and exit 1 if a step is pending or was edited.
    #[serde(default)]
    check: bool,
}

impl Command for Migrate {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let location = cx.location()?;
        let before = location.migration_steps(&cx.settings().git)?;
        if !self.check {
            cx.base()?;
        }
        let steps = location.migration_steps(&cx.settings().git)?;
        let changed = before.iter().zip(&steps).filter(|(before, now)| before.state != now.state);
        let applied_now: Vec<&str> = changed.map(|(step, _)| step.name).collect();
        // Where there is no base there is nothing to migrate.
        let is_current = !location.exists() || steps.iter().all(|step| step.state == StepState::Applied);
        let result = json!({"ok": is_current, "schema_version": SCHEMA_VERSION, "steps": steps, "applied_now": applied_now});
        Ok(Reply::of_json(result).failing(!is_current))
    }
}
