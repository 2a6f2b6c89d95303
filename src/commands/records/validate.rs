use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Group, Paging, Reply, Spec};
use crate::model::Result;
use crate::records::validate;

#[derive(Deserialize, JsonSchema)]
pub struct Validate {
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Validate {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_validate",
        verb: "validate",
        group: Group::Check,
        summary: "Find unreadable records and broken supersessions, as after a merge.",
        example: "fieldbook validate",
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let problems = validate::validate(cx.base()?.store())?;
        let page = cx.page(&self.paging, problems, |problem| Ok(json!(problem)))?;
        let has_problems = page.total > 0;
        Ok(page.into_array().failing(has_problems))
    }
}
