use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::commands::{Command, Context, Spec, Stdin, arguments, schema};
use crate::model::Result;
use crate::records::edit::{self, EditInput, Edited};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    concept_id: String,
    /// Any input keys of kb_write or kb_write_decision.
    input: Map<String, Value>,
    /// Keys or sections to remove.
    #[serde(default)]
    unset: Vec<String>,
    /// Kept in the history.
    reason: Option<String>,
}

/// The whole schema of `input`, which is enforced but would make the tool list a kilobyte longer.
#[derive(Deserialize, JsonSchema)]
struct Checked {
    input: EditInput,
}

impl Command for Edit {
    type Output = Edited;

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

    fn run(self, cx: &Context) -> Result<Edited> {
        let Self { concept_id, input, unset, reason } = &self;
        let whole = schema::plain::<Checked>().into();
        let Checked { input } =
            &arguments::read(arguments::check_against(&whole, json!({"input": input}))?.into())?;
        cx.write(|tx| edit::edit(tx, concept_id, input, unset, reason.as_deref()))
    }
}
