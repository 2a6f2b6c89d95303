use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Effect, Group, Offer, Reply, Spec};
use crate::model::Result;
use crate::setup::{self, Host, Scope};

#[derive(Deserialize, JsonSchema)]
pub struct Install {
    host: Host,
    /// Set it up for all your projects, in your home folder.
    #[serde(default)]
    user: bool,
    /// Show the plan, and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Command for Install {
    const SPEC: Spec = Spec {
        tool: "install",
        verb: "install",
        group: Group::SetUp,
        summary: "Set an agent host up: the MCP server, the agent guide and the start-up hook.",
        guidance: "Only Fieldbook's own entries change. On any conflict nothing is written.",
        example: "fieldbook install claude --dry-run",
        effect: Effect::WritesFiles,
        offer: Offer::Never,
        positionals: &["host"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let (machine, scope) = (super::machine(cx)?, if self.user { Scope::User } else { Scope::Project });
        let plan = setup::install(&machine, self.host, scope)?;
        let share = if self.user { "" } else { " Commit these files to share the set-up." };
        super::carry_out(cx, plan, (self.host, scope), self.dry_run, &[self.host.next_step(), share].concat())
    }
}
