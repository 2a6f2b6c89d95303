use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::base::Synced;
use crate::commands::{Command, Context, Group, Reply, Spec};
use crate::model::Result;

#[derive(Deserialize, JsonSchema)]
pub struct Sync {}

impl Command for Sync {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "sync",
        verb: "sync",
        group: Group::Share,
        summary: "Turn hand edits into events, and write every file from the log.",
        guidance: "It mends files that a merge left in conflict, and commits nothing.",
        example: "fieldbook sync",
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let base = cx.base_to_change()?;
        let Synced { adopted, written, saved } =
            if base.exists() { base.sync()?.0 } else { Synced::default() };
        // Warns of whatever is still wrong, and refuses a named base that is not there.
        cx.base()?;
        Ok(Reply::of_json(json!({"ok": true, "adopted": adopted, "written": written, "saved": saved})))
    }
}
