use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, ResetSubsystem};

impl Command for ResetSubsystem {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "reset_subsystem",
        verb: "reset-subsystem",
        group: Group::Survey,
        summary: "Move a subsystem down. Erases nothing.",
        example: "fieldbook reset-subsystem --id cache --to-status scoping --reason \"Rewritten\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let previous = cx.write(|tx| subsystems::reset(tx, &self))?;
        done(json!({"id": self.id, "status": self.to_status, "previous_status": previous}))
    }
}
