use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Spec};
use crate::model::Result;
use crate::render::log::{LogPage, Position};
use crate::store::LogFilter;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    concept_id: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Log {
    type Output = LogPage;

    const SPEC: Spec = Spec {
        tool: "kb_log",
        verb: "log",
        summary: "List who did what and when, oldest first.",
        example: "fieldbook log decision.use-sqlite",
        positionals: &["conceptId"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<LogPage> {
        let (base, is_bounded) = (cx.base()?, cx.budget().shortens_lists);
        let entries = base.store().log_entries(&LogFilter { concept_id: self.concept_id.as_deref() })?;
        let page = cx.page(&self.paging, entries, Ok)?;
        let malformed = base.store().log_faults(if is_bounded { MCP_MALFORMED } else { usize::MAX })?;
        let is_paged = page.next_cursor.is_some() || self.paging.cursor.is_some();
        let position = is_paged.then_some(Position { total: page.total, next_cursor: page.next_cursor });
        Ok(LogPage { entries: page.items, malformed, position })
    }
}

/// How many malformed lines a reply over MCP quotes. A note gives their number.
const MCP_MALFORMED: usize = 5;
