use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::challenges::{self, RecordChallenge};

impl Command for RecordChallenge {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "record_challenge",
        verb: "record-challenge",
        group: Group::Findings,
        summary: "Record a real attempt to disprove a claim or finding.",
        guidance: "Overturning closes it, on new evidence.",
        example: "fieldbook record-challenge --claim-id order --challenge \"Read every caller\" --outcome survived",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let key = cx.write(|tx| challenges::record(tx, &self))?;
        done(json!({format!("{}_id", key.kind): key.id, "outcome": self.outcome}))
    }
}
