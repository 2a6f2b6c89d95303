use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::challenges::{self, ChallengeRecorded, RecordChallenge};

impl Command for RecordChallenge {
    type Output = Done<ChallengeRecorded>;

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

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| challenges::record(tx, &self)).map(Done::new)
    }
}
