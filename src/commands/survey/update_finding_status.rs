use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::findings::{self, UpdateFindingStatus};

impl Command for UpdateFindingStatus {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        done(cx.write(|tx| findings::update(tx, &self))?)
    }
}
