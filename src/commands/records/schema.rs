use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Form, Spec};
use crate::model::Result;
use crate::records::schema::{self, RecordSchemas};
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct Schema {}

impl Command for Schema {
    type Output = RecordSchemas;

    const SPEC: Spec = Spec {
        tool: "kb_schema",
        verb: "schema",
        summary: "Give the JSON Schemas of records.",
        example: "fieldbook schema",
        form: Form::Document,
        ..Spec::READ
    };

    fn run(self, _cx: &Context) -> Result<RecordSchemas> {
        Ok(schema::schemas())
    }
}

impl Output for RecordSchemas {}
