use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::sessions;

#[derive(Deserialize, JsonSchema)]
pub struct StartSession {
    intent: String,
    ref_sha: Option<String>,
}

impl Command for StartSession {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "start_session",
        verb: "start-session",
        group: Group::Survey,
        summary: "State the intent of the writes that follow.",
        guidance: "Optional.",
        example: "fieldbook start-session --intent \"Survey the cache\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(
            json!({"session_id": cx.write(|tx| sessions::start(tx, &self.intent, self.ref_sha.as_deref()))?}),
        )
    }
}
