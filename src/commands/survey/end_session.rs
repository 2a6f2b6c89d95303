use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::done;
use crate::commands::store::commit;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::format::escape::one_line;
use crate::model::Result;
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
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let session_id = cx.write(|tx| sessions::end(tx, &self.outcome, self.ref_sha.as_deref()))?;
        let publish = || {
            if self.commit || cx.location()?.is_independent() {
                return commit(cx, &label(&self.outcome));
            }
            crate::base::sync(&cx.writer()?).map(|_| json!({"committed": false}))
        };
        let mut reply = publish().map_err(|error| {
            let hint = format!("The session has ended, and its writes are safe. {}", error.hint());
            error.with_hint(hint)
        })?;
        reply["session_id"] = json!(session_id);
        done(reply)
    }
}
