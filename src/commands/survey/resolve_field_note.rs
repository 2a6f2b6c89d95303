use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::notes::{self, ResolveFieldNote};

impl Command for ResolveFieldNote {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "resolve_field_note",
        verb: "resolve-field-note",
        group: Group::Findings,
        summary: "Say what came of a lead.",
        example: "fieldbook resolve-field-note --id note-7k2m9x4q1b --follow-up \"Filed as two-clocks\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| notes::resolve(tx, &self))?;
        done(json!({"id": self.id}))
    }
}
