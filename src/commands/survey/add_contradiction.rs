use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::contradictions::{self, AddContradiction};

impl Command for AddContradiction {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "add_contradiction",
        verb: "add-contradiction",
        group: Group::Findings,
        summary: "Flag two claims or findings, by id, that conflict.",
        example: "fieldbook add-contradiction --a order --b empty --conflict-type \"Opposite readings\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(json!({"id": cx.write(|tx| contradictions::add(tx, &self))?}))
    }
}
