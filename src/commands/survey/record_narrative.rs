use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::narratives::{self, NarrativeRecorded, RecordNarrative};

impl Command for RecordNarrative {
    type Output = Done<NarrativeRecorded>;

    const SPEC: Spec = Spec {
        tool: "record_narrative",
        verb: "record-narrative",
        group: Group::Survey,
        summary: "Write one section of a subsystem's prose, or the project's overview.",
        example: "fieldbook record-narrative --subsystem-id cache --section structure --body \"One queue.\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| narratives::record(tx, &self)).map(Done::new)
    }
}
