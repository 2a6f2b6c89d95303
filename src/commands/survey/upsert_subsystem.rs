use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, SubsystemRecorded, UpsertSubsystem};

impl Command for UpsertSubsystem {
    type Output = Done<SubsystemRecorded>;

    const SPEC: Spec = Spec {
        tool: "upsert_subsystem",
        verb: "upsert-subsystem",
        group: Group::Survey,
        summary: "Name a part of the code to survey, or change what is said of it.",
        example: "fieldbook upsert-subsystem --id cache --name \"Response cache\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| subsystems::upsert(tx, &self)).map(Done::new)
    }
}
