use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::concerns::{self, SetDisposition, VerdictRecorded};

impl Command for SetDisposition {
    type Output = Done<VerdictRecorded>;

    const SPEC: Spec = Spec {
        tool: "set_disposition",
        verb: "set-disposition",
        group: Group::Survey,
        summary: "Answer a concern for a subsystem, with evidence.",
        guidance: "File each bug as a finding too.",
        example: "fieldbook set-disposition < verdict.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| concerns::set_verdict(tx, &self)).map(Done::new)
    }
}
