use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::contradictions::{self, ResolveContradiction};

impl Command for ResolveContradiction {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "resolve_contradiction",
        verb: "resolve-contradiction",
        group: Group::Findings,
        summary: "Settle a contradiction, with evidence.",
        guidance: "The loser is closed.",
        example: "fieldbook resolve-contradiction < resolution.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(json!({"id": self.id, "closed": cx.write(|tx| contradictions::resolve(tx, &self))?}))
    }
}
