use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::carrying::{self, RecordCarriedOutcome};

impl Command for RecordCarriedOutcome {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "record_carried_outcome",
        verb: "record-carried-outcome",
        group: Group::Findings,
        summary: "Settle a carried finding, with a successor or evidence.",
        example: "fieldbook record-carried-outcome < outcome.json",
        offer: Offer::Rare,
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| carrying::settle(tx, &self))?;
        done(json!({"carried_id": self.carried_id, "outcome": self.outcome}))
    }
}
