use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::findings::{self, FindingRecorded, UpdateFindingStatus};

impl Command for UpdateFindingStatus {
    type Output = Done<FindingRecorded>;

    const SPEC: Spec = Spec {
        tool: "update_finding_status",
        verb: "update-finding-status",
        group: Group::Findings,
        summary: "Resolve, reopen or correct a finding.",
        guidance: "`ruled-out` needs new evidence; `fixed`, a change to the code.",
        example: "fieldbook update-finding-status --finding-id empty --status fixed --resolution-note \"Guarded\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| findings::update(tx, &self)).map(Done::new)
    }
}
