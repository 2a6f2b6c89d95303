use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Reply, Spec};
use crate::model::Result;
use crate::model::record::Status;
use crate::records::change;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetStatus {
    concept_id: String,
    status: Status,
}

impl Command for SetStatus {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_status",
        verb: "status",
        summary: "Move a record to another status.",
        guidance: "To replace one, supersede it.",
        example: "fieldbook status requirement.works-offline accepted",
        positionals: &["conceptId", "status"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| change::set_status(tx, &self.concept_id, self.status))?;
        Ok(Reply::of_json(json!({"conceptId": self.concept_id, "status": self.status})))
    }
}
