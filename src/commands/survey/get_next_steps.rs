use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Paging, Spec, Stdin, command_line, setup};
use crate::knowledge::next_steps::NextSteps;
use crate::knowledge::{Knowledge, start};
use crate::model::entities::Subsystem;
use crate::model::{Id, Result};
use crate::render::terminal::{self, Printer};
use crate::render::{Output, Page};

#[derive(Deserialize, JsonSchema)]
pub struct GetNextSteps {
    subsystem_id: Option<Id<Subsystem>>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for GetNextSteps {
    type Output = NextSteps;

    const SPEC: Spec = Spec {
        tool: "get_next_steps",
        verb: "get-next-steps",
        group: Group::Ask,
        summary: "Unmet gates and drifted knowledge, most urgent first, each with its call.",
        guidance: "Following it completes a survey.",
        example: "fieldbook next --subsystem-id cache",
        short_forms: &["next"],
        positionals: &["subsystem_id"],
        offer: Offer::Core,
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<NextSteps> {
        let base = cx.base()?;
        let knowledge = Knowledge::new(&base);
        let steps = knowledge.next_steps(&self.subsystem_id)?;
        let Page { items, total, next_cursor } =
            cx.page(&self.paging, steps, |step| Ok(knowledge.with_commits(step)))?;
        let is_first_of_all = self.paging.skip()? == 0 && self.subsystem_id.is_none();
        let proposals = if is_first_of_all { knowledge.proposals()? } else { None };
        let found = if is_first_of_all {
            start::found_in(&base, setup::claude_folder(cx).as_deref())?
        } else {
            Vec::new()
        };
        Ok(NextSteps { found, proposals, steps: items, total, next_cursor })
    }
}

// The layout needs each tool's verb and flags, which only this layer knows.
impl Output for NextSteps {
    fn terminal(&self, out: &mut Printer) {
        terminal::next_steps::write(out, self, command_line);
    }
}
