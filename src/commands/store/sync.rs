use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{self, Synced};
use crate::commands::{Command, Context, Group, Spec};
use crate::model::Result;
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct Sync {}

impl Command for Sync {
    type Output = SyncReport;

    const SPEC: Spec = Spec {
        tool: "sync",
        verb: "sync",
        group: Group::Share,
        summary: "Turn hand edits into events, and write every file from the log.",
        guidance: "It mends files that a merge left in conflict, and commits nothing.",
        example: "fieldbook sync",
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<SyncReport> {
        let writer = cx.writer()?;
        let synced = if writer.exists() { base::sync(&writer)?.0 } else { Synced::default() };
        // Warns of whatever is still wrong, and refuses a named base that is not there.
        cx.base()?;
        Ok(SyncReport { ok: true, synced })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct SyncReport {
    ok: bool,
    #[serde(flatten)]
    synced: Synced,
}

impl Output for SyncReport {}
