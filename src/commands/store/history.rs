use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::Result;

#[derive(Deserialize, JsonSchema)]
pub struct History {
    /// At most this many; 20 by default.
    limit: Option<usize>,
}

impl Command for History {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "get_storage_history",
        verb: "get-storage-history",
        group: Group::Share,
        summary: "List the git commits that changed the base, newest first.",
        example: "fieldbook get-storage-history --limit 5",
        offer: Offer::Rare,
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        Ok(Reply::of_json(json!({"commits": cx.base()?.storage_history(self.limit.unwrap_or(20))?})))
    }
}
