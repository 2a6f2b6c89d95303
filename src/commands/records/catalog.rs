use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Form, Spec};
use crate::knowledge::records::catalog;
use crate::model::Result;
use crate::render::Markdown;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    #[serde(rename = "type")]
    type_name: Option<String>,
    #[serde(default)]
    tag: Vec<String>,
    /// A past revision.
    as_of: Option<String>,
}

impl Command for Catalog {
    type Output = Markdown;

    const SPEC: Spec = Spec {
        tool: "kb_catalog",
        verb: "catalog",
        summary: "Name every record on one line, with its standing.",
        guidance: "For a base too large to load.",
        example: "fieldbook catalog",
        form: Form::Text,
        positionals: &["type"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Markdown> {
        catalog::catalog(&*cx.base_as_of(self.as_of.as_deref())?, self.type_name.as_deref(), &self.tag)
            .map(|catalog| Markdown(catalog.to_string()))
    }
}
