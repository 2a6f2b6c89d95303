use schemars::JsonSchema;
use serde::Serialize;

use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::knowledge::reanchor::{self, Reanchor, Reanchored};
use crate::model::Result;
use crate::render::Output;

/// A write cannot be repeated with a cursor, so past this many the reply only counts.
const LISTED_OVER_MCP: usize = 50;

#[derive(Serialize, JsonSchema)]
pub struct ReanchorOutput {
    ok: bool,
    /// How many citations were recorded anew. `reanchored` may list fewer.
    total: usize,
    #[serde(flatten)]
    outcome: Reanchored,
}

impl Output for ReanchorOutput {}

impl Command for Reanchor {
    type Output = ReanchorOutput;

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

    fn run(self, cx: &Context) -> Result<ReanchorOutput> {
        let mut outcome = cx.write(|tx| reanchor::reanchor(tx, &self))?;
        let total = outcome.reanchored.len();
        if cx.budget().shortens_lists {
            outcome.reanchored.truncate(LISTED_OVER_MCP);
        }
        Ok(ReanchorOutput { ok: true, total, outcome })
    }
}
