use serde_json::json;

use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::reanchor::{self, Outcome, Reanchor};

/// A write cannot be repeated with a cursor, so past this many the reply only counts.
const LISTED_OVER_MCP: usize = 50;

impl Command for Reanchor {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "reanchor",
        verb: "reanchor",
        group: Group::Check,
        summary: "Record the new place of cited code.",
        guidance: "Read changed code first: this ends its warning.",
        example: "fieldbook reanchor decision.lru-cache --note \"Only the log message changed.\"",
        positionals: &["ids..."],
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let Outcome { mut reanchored, in_doubt } = cx.write(|tx| reanchor::reanchor(tx, &self))?;
        let total = reanchored.len();
        if cx.budget().shortens_lists {
            reanchored.truncate(LISTED_OVER_MCP);
        }
        Ok(Reply::of_json(
            json!({"ok": true, "total": total, "reanchored": reanchored, "in_doubt": in_doubt}),
        ))
    }
}
