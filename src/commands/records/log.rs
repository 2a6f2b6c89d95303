use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Spec};
use crate::format::period::Period;
use crate::knowledge::records::log::{self, LogQuestion};
use crate::model::Result;
use crate::render::log::{LogPage, Position};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    concept_id: Option<String>,
    since: Option<String>,
    until: Option<String>,
    by: Option<String>,
    #[serde(rename = "type")]
    type_name: Option<String>,
    #[serde(default)]
    newest: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Log {
    type Output = LogPage;

    const SPEC: Spec = Spec {
        tool: "kb_log",
        verb: "log",
        summary: "List who did what and when, oldest or `newest` first.",
        example: "fieldbook log --since 2026-03 --by agent --type decision --newest",
        positionals: &["conceptId"],
        ..Spec::READ
    };

    fn run(mut self, cx: &Context) -> Result<LogPage> {
        let (base, is_bounded) = (cx.base()?, cx.budget().shortens_lists);
        // In `log --newest 5` the number is a count, unless a record has it as its id.
        if let Some(count) = self.concept_id.as_deref().filter(|_| self.newest && self.paging.limit.is_none())
            && !base.store().has_record(count)?
            && let Ok(count) = count.parse()
        {
            (self.concept_id, self.paging.limit) = (None, Some(count));
        }
        let question = LogQuestion {
            concept_id: self.concept_id.as_deref(),
            period: Period::read(self.since.as_deref(), self.until.as_deref(), base.now())?,
            by: self.by.as_deref(),
            type_name: self.type_name.as_deref(),
        };
        let mut entries = log::entries(base.store(), &question)?;
        if self.newest {
            entries.reverse();
        }
        let page = cx.page(&self.paging, entries, Ok)?;
        let malformed = base.store().log_faults(if is_bounded { MCP_MALFORMED } else { usize::MAX })?;
        let is_paged = page.next_cursor.is_some() || self.paging.cursor.is_some();
        let position = is_paged.then_some(Position { total: page.total, next_cursor: page.next_cursor });
        Ok(LogPage { entries: page.items, malformed, position })
    }
}

/// How many malformed lines a reply over MCP quotes. A note gives their number.
const MCP_MALFORMED: usize = 5;
