use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, ResetSubsystem, StatusChanged};

impl Command for ResetSubsystem {
    type Output = Done<StatusChanged>;

    const SPEC: Spec = Spec {
        tool: "reset_subsystem",
        verb: "reset-subsystem",
        group: Group::Survey,
        summary: "Move a subsystem down. Erases nothing.",
        example: "fieldbook reset-subsystem --id cache --to-status scoping --reason \"Rewritten\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| subsystems::reset(tx, &self)).map(Done::new)
    }
}
