use super::done;
use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::carrying::{self, CarryFindings};

impl Command for CarryFindings {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "carry_findings",
        verb: "carry-findings",
        group: Group::Findings,
        summary: "Bring over every finding of an archived survey.",
        example: "fieldbook carry-findings --source ../archived-base --reason \"Surveying afresh\"",
        offer: Offer::Rare,
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(cx.write(|tx| carrying::carry(tx, &self))?)
    }
}
