use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Reply, Spec};
use crate::model::Result;
use crate::records::change;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Supersede {
    concept_id: String,
    replacement_id: String,
}

impl Command for Supersede {
    const SPEC: Spec = Spec {
        tool: "kb_supersede",
        verb: "supersede",
        summary: "Mark a record as replaced by another, keeping it as history.",
        example: "fieldbook supersede decision.use-postgres decision.use-sqlite",
        positionals: &["conceptId", "replacementId"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| change::supersede(tx, &self.concept_id, &self.replacement_id))?;
        Ok(Reply::of_json(json!({"superseded": self.concept_id, "replacedBy": self.replacement_id})))
    }
}
