use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Reply, Spec, Stdin};
use crate::model::Result;
use crate::records::edit::{self, EditInput};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    concept_id: String,
    input: EditInput,
    /// Keys or sections to remove.
    #[serde(default)]
    unset: Vec<String>,
    reason: Option<String>,
}

impl Command for Edit {
    const SPEC: Spec = Spec {
        tool: "kb_edit",
        verb: "edit",
        summary: "Correct a record, changing only the keys given.",
        guidance: "If its meaning changes, supersede it instead.",
        example: r#"echo '{"tags": ["storage"]}' | fieldbook edit fact.wal-mode --reason "Group the storage facts.""#,
        positionals: &["conceptId"],
        stdin: Stdin::Argument("input"),
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let Self { concept_id, input, unset, reason } = &self;
        Reply::of(cx.write(|tx| edit::edit(tx, concept_id, input, unset, reason.as_deref()))?)
    }
}
