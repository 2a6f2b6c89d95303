use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::findings::{self, FindingRecorded, VerifyFindingFix};

impl Command for VerifyFindingFix {
    type Output = Done<FindingRecorded>;

    const SPEC: Spec = Spec {
        tool: "verify_finding_fix",
        verb: "verify-finding-fix",
        group: Group::Findings,
        summary: "Close a fixed finding, on evidence from a tree that has the fix.",
        example: "fieldbook verify-finding-fix --finding-id empty --verification-note \"Passes\" --citations tests/a.rs",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| findings::verify(tx, &self)).map(Done::new)
    }
}
