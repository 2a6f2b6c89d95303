use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::claims::{self, SupersedeClaim};

impl Command for SupersedeClaim {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "supersede_claim",
        verb: "supersede-claim",
        group: Group::Findings,
        summary: "Replace a claim, on new evidence.",
        example: "fieldbook supersede-claim < successor.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(cx.write(|tx| claims::supersede(tx, &self))?)
    }
}
