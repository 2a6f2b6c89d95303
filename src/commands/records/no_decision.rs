use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Reply, Spec};
use crate::model::Result;
use crate::model::record::NO_DECISION;
use crate::records::compose;

#[derive(Deserialize, JsonSchema)]
pub struct NoDecision {
    reason: String,
}

impl Command for NoDecision {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_no_decision",
        verb: "no-decision",
        summary: "Say that a piece of work held no decision worth recording.",
        example: "fieldbook no-decision A rename, with no change in behaviour",
        positionals: &["reason..."],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| compose::no_decision(tx, &self.reason))?;
        Ok(Reply::of_json(json!({"conceptId": NO_DECISION})))
    }
}
