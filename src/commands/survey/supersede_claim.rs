use super::done::Done;
use crate::commands::search::WithSimilar;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::claims::{self, ClaimRecorded, SupersedeClaim};

impl Command for SupersedeClaim {
    type Output = WithSimilar<Done<ClaimRecorded>>;

    const SPEC: Spec = Spec {
        tool: "supersede_claim",
        verb: "supersede-claim",
        group: Group::Findings,
        summary: "Replace a claim, on new evidence.",
        example: "fieldbook supersede-claim < successor.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| {
            let claim = claims::supersede(tx, &self)?;
            WithSimilar::new(tx, claim.claim_id.key(), Done::new(claim))
        })
    }
}
