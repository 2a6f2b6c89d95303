use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::carrying::{self, CarriedSettled, RecordCarriedOutcome};

impl Command for RecordCarriedOutcome {
    type Output = Done<CarriedSettled>;

    const SPEC: Spec = Spec {
        tool: "record_carried_outcome",
        verb: "record-carried-outcome",
        group: Group::Findings,
        summary: "Settle a carried finding, with a successor or evidence.",
        example: "fieldbook record-carried-outcome < outcome.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| carrying::settle(tx, &self)).map(Done::new)
    }
}
