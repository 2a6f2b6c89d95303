use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Group, Offer, Paging, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::next_steps;

#[derive(Deserialize, JsonSchema)]
pub struct GetNextSteps {
    subsystem_id: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for GetNextSteps {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let steps = next_steps::list(&*cx.base()?, &self.subsystem_id)?;
        let page = cx.page(&self.paging, steps, |step| Ok(json!(step)))?;
        Ok(Reply::of_json(json!({"steps": page.items, "total": page.total, "next_cursor": page.next_cursor})))
    }
}
