use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Paging, Spec};
use crate::model::Result;
use crate::records::validate::{self, Problem};
use crate::render::List;

#[derive(Deserialize, JsonSchema)]
pub struct Validate {
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Validate {
    type Output = List<Problem>;

    const SPEC: Spec = Spec {
        tool: "kb_validate",
        verb: "validate",
        group: Group::Check,
        summary: "Find unreadable records and broken supersessions, as after a merge.",
        example: "fieldbook validate",
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<List<Problem>> {
        let problems = validate::validate(cx.base()?.store())?;
        cx.page(&self.paging, problems, Ok).map(List)
    }
}
