use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, UpdateSubsystemStatus};

impl Command for UpdateSubsystemStatus {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "update_subsystem_status",
        verb: "update-subsystem-status",
        group: Group::Survey,
        summary: "Move a subsystem up, or defer it.",
        guidance: "Every rung crossed has a gate.",
        example: "fieldbook update-subsystem-status --id cache --status structural",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let previous = cx.write(|tx| subsystems::advance(tx, &self))?;
        done(json!({"id": self.id, "status": self.status, "previous_status": previous}))
    }
}
