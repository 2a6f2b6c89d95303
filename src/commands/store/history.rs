use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::git::Commit;
use crate::model::Result;
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct History {
    /// At most this many; 20 by default.
    limit: Option<usize>,
}

impl Command for History {
    type Output = StorageHistory;

    const SPEC: Spec = Spec {
        tool: "get_storage_history",
        verb: "get-storage-history",
        group: Group::Share,
        summary: "List the git commits that changed the base, newest first.",
        example: "fieldbook get-storage-history --limit 5",
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<StorageHistory> {
        Ok(StorageHistory { commits: cx.base()?.storage_history(self.limit.unwrap_or(20))? })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct StorageHistory {
    commits: Vec<Commit>,
}

impl Output for StorageHistory {}
