use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::claims::{self, InvalidateClaim};

impl Command for InvalidateClaim {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "invalidate_claim",
        verb: "invalidate-claim",
        group: Group::Findings,
        summary: "Withdraw a claim, on new evidence.",
        example: "fieldbook invalidate-claim --claim-id order --reason \"It is LRU\" --citations src/lru.rs",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| claims::invalidate(tx, &self))?;
        done(json!({"claim_id": self.claim_id}))
    }
}
