use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, UpsertSubsystem};

impl Command for UpsertSubsystem {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "upsert_subsystem",
        verb: "upsert-subsystem",
        group: Group::Survey,
        summary: "Name a part of the code to survey, or change what is said of it.",
        example: "fieldbook upsert-subsystem --id cache --name \"Response cache\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(json!({"id": self.id, "status": cx.write(|tx| subsystems::upsert(tx, &self))?}))
    }
}
