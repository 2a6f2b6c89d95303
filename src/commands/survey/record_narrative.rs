use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, RecordNarrative};

impl Command for RecordNarrative {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "record_narrative",
        verb: "record-narrative",
        group: Group::Survey,
        summary: "Write one section of a subsystem's prose.",
        example: "fieldbook record-narrative --subsystem-id cache --section structure --body \"One queue.\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| subsystems::narrate(tx, &self))?;
        done(json!({"subsystem_id": self.subsystem_id, "section": self.section}))
    }
}
