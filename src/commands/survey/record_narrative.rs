use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::subsystems::{self, NarrativeRecorded, RecordNarrative};

impl Command for RecordNarrative {
    type Output = Done<NarrativeRecorded>;

    const SPEC: Spec = Spec {
        tool: "record_narrative",
        verb: "record-narrative",
        group: Group::Survey,
        summary: "Write one section of a subsystem's prose.",
        example: "fieldbook record-narrative --subsystem-id cache --section structure --body \"One queue.\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| subsystems::record_narrative(tx, &self)).map(Done::new)
    }
}
