use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::entities::Session;
use crate::model::{Id, Result};
use crate::survey::sessions;

#[derive(Deserialize, JsonSchema)]
pub struct StartSession {
    intent: String,
    ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SessionStarted {
    session_id: Id<Session>,
}

impl Command for StartSession {
    type Output = Done<SessionStarted>;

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

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let session_id = cx.write(|tx| sessions::start(tx, &self.intent, self.ref_sha.as_deref()))?;
        Ok(Done::new(SessionStarted { session_id }))
    }
}
