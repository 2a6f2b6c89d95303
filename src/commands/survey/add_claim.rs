use super::done::Done;
use crate::commands::search::WithSimilar;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::claims::{self, AddClaim, ClaimRecorded};

impl Command for AddClaim {
    type Output = WithSimilar<Done<ClaimRecorded>>;

    const SPEC: Spec = Spec {
        tool: "add_claim",
        verb: "add-claim",
        group: Group::Findings,
        summary: "State one thing about the code, with evidence.",
        guidance: "What you read is an observation; what you conclude, an inference.",
        example: "fieldbook add-claim < claim.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| {
            let claim = claims::add(tx, &self)?;
            WithSimilar::new(tx, claim.claim_id.key(), Done::new(claim))
        })
    }
}
