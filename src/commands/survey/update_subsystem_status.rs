use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, StatusChanged, UpdateSubsystemStatus};

impl Command for UpdateSubsystemStatus {
    type Output = Done<StatusChanged>;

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

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| subsystems::advance(tx, &self)).map(Done::new)
    }
}
