use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::store::{Committed, commit};
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::format::escape::one_line;
use crate::model::entities::Session;
use crate::model::{Id, Result};
use crate::render::Output;
use crate::survey::sessions;

#[derive(Deserialize, JsonSchema)]
pub struct EndSession {
    outcome: String,
    #[serde(default)]
    commit: bool,
    ref_sha: Option<String>,
}

/// The start of the outcome, as a commit's subject.
fn label(outcome: &str) -> String {
    one_line(outcome).chars().take(200).collect()
}

impl Command for EndSession {
    type Output = SessionEnded;

    const SPEC: Spec = Spec {
        tool: "end_session",
        verb: "end-session",
        group: Group::Survey,
        summary: "Record the outcome and sync.",
        guidance: "Commits if asked, or in independent mode.",
        example: "fieldbook end-session --outcome \"The cache is mapped\" --commit",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<SessionEnded> {
        let session_id = cx.write(|tx| sessions::end(tx, &self.outcome, self.ref_sha.as_deref()))?;
        let publish = || {
            if self.commit || cx.location()?.is_independent() {
                return commit(cx, &label(&self.outcome)).map(Published::Commit);
            }
            crate::base::sync(&cx.writer()?).map(|_| Published::Synced { ok: true, committed: false })
        };
        let published = publish().map_err(|error| {
            let hint = format!("The session has ended, and its writes are safe. {}", error.hint());
            error.with_hint(hint)
        })?;
        Ok(SessionEnded { published, session_id })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct SessionEnded {
    #[serde(flatten)]
    published: Published,
    session_id: Id<Session>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Published {
    Commit(Committed),
    Synced { ok: bool, committed: bool },
}

impl Output for SessionEnded {}
