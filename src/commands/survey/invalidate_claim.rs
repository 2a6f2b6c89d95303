use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::claims::{self, ClaimInvalidated, InvalidateClaim};

impl Command for InvalidateClaim {
    type Output = Done<ClaimInvalidated>;

    const SPEC: Spec = Spec {
        tool: "invalidate_claim",
        verb: "invalidate-claim",
        group: Group::Findings,
        summary: "Withdraw a claim, on new evidence.",
        example: "fieldbook invalidate-claim --claim-id order --reason \"It is LRU\" --citations src/lru.rs",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| claims::invalidate(tx, &self)).map(Done::new)
    }
}
