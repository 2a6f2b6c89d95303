use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{SetupReport, carry_out};
use crate::commands::{Command, Context, Effect, Group, Offer, Spec};
use crate::model::Result;
use crate::setup::{self, Host, Scope};

#[derive(Deserialize, JsonSchema)]
pub struct Uninstall {
    host: Host,
    /// Undo `install --user`.
    #[serde(default)]
    user: bool,
    /// Show the plan, and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Command for Uninstall {
    type Output = SetupReport;

    const SPEC: Spec = Spec {
        tool: "uninstall",
        verb: "uninstall",
        group: Group::SetUp,
        summary: "Take out what `install` put in.",
        guidance: "The base stays.",
        example: "fieldbook uninstall claude",
        effect: Effect::WritesFiles,
        offer: Offer::Never,
        positionals: &["host"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<SetupReport> {
        let (machine, scope) = (super::machine(cx)?, if self.user { Scope::User } else { Scope::Project });
        let plan = setup::uninstall(&machine, self.host, scope)?;
        let next = format!("Restart {} to finish. The base is untouched.", self.host.product());
        carry_out(plan, self.host, scope, self.dry_run, &next)
    }
}
