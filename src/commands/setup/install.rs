use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{SetupReport, carry_out};
use crate::commands::{Command, Context, Effect, Group, Offer, Spec};
use crate::git::{Git, Layout};
use crate::model::{Result, offenders};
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
    type Output = SetupReport;

    const SPEC: Spec = Spec {
        tool: "install",
        verb: "install",
        group: Group::SetUp,
        summary: "Set an agent host up: the MCP server, the agent guide and the hooks.",
        guidance: "Only Fieldbook's own entries change. On any conflict nothing is written.",
        example: "fieldbook install claude --dry-run",
        effect: Effect::WritesFiles,
        offer: Offer::Never,
        positionals: &["host"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<SetupReport> {
        let (machine, scope) = (super::machine(cx)?, if self.user { Scope::User } else { Scope::Project });
        let mut plan = setup::install(&machine, self.host, scope)?;
        let mut share = if self.user { "" } else { " Commit these files to share the set-up." };
        if let Some(layout) = cx.place()?.layout().filter(|_| !self.user) {
            let files = setup::shared_files(&machine, self.host, &plan)?;
            let files: Vec<&str> = files.iter().map(String::as_str).collect();
            match Git::new(Layout::clone(layout), &cx.settings().git).ignored_among(&files) {
                Ok(ignored) if ignored.is_empty() => {}
                Ok(ignored) => {
                    share = " Git ignores some of these files, so a commit will not share the whole set-up.";
                    plan.notes.push(format!(
                        "Git ignores {}, so a clone will lack that. To share it, change the rule that \
                         `git check-ignore -v` names, or use `git add -f`.",
                        offenders(&ignored)
                    ));
                }
                Err(error) => {
                    plan.notes.push(format!("It is not known whether git ignores these files: {error}."))
                }
            }
        }
        carry_out(plan, self.host, scope, self.dry_run, &[self.host.next_step(), share].concat())
    }
}
