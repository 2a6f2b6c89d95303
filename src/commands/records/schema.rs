use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Form, Reply, Spec};
use crate::model::Result;
use crate::records::schema;

#[derive(Deserialize, JsonSchema)]
pub struct Schema {}

impl Command for Schema {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_schema",
        verb: "schema",
        summary: "Give the JSON Schemas of records.",
        example: "fieldbook schema",
        form: Form::Document,
        ..Spec::READ
    };

    fn run(self, _cx: &Context) -> Result<Reply> {
        Ok(Reply::of_json(schema::schemas()))
    }
}
