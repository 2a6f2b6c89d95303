use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Paging, Reply, Spec};
use crate::model::Result;
use crate::store::LogFilter;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    concept_id: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Log {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_log",
        verb: "log",
        summary: "List who did what and when, oldest first.",
        example: "fieldbook log decision.use-sqlite",
        positionals: &["conceptId"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let (base, is_bounded) = (cx.base()?, cx.budget().shortens_lists);
        let entries = base.store().log_entries(&LogFilter { concept_id: self.concept_id.as_deref() })?;
        let page = cx.page(&self.paging, entries, |entry| Ok(json!(entry)))?;
        let malformed = base.store().log_faults(if is_bounded { MCP_MALFORMED } else { usize::MAX })?;
        let mut result = json!({"entries": [], "malformed": malformed});
        if page.next_cursor.is_some() || self.paging.cursor.is_some() {
            (result["total"], result["next_cursor"]) = (page.total.into(), page.next_cursor.into());
        }
        result["entries"] = page.items.into();
        Ok(Reply::of_json(result))
    }
}

/// How many malformed lines a reply over MCP quotes. A note gives their number.
const MCP_MALFORMED: usize = 5;
