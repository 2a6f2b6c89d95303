use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::carrying::{self, CarryFindings, FindingsCarried};

impl Command for CarryFindings {
    type Output = Done<FindingsCarried>;

    const SPEC: Spec = Spec {
        tool: "carry_findings",
        verb: "carry-findings",
        group: Group::Findings,
        summary: "Bring over every finding of an archived survey.",
        example: "fieldbook carry-findings --source ../archived-base --reason \"Surveying afresh\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| carrying::carry(tx, &self)).map(Done::new)
    }
}
