use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Reply, Spec};
use crate::model::Result;
use crate::records::schema;

#[derive(Deserialize, JsonSchema)]
pub struct Types {}

impl Command for Types {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_types",
        verb: "types",
        group: Group::Record,
        summary: "List the record types and their sections.",
        example: "fieldbook types",
        ..Spec::READ
    };

    fn run(self, _cx: &Context) -> Result<Reply> {
        Ok(Reply::of_json(schema::types()))
    }
}
