use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::concerns::{self, ConcernRecorded, RetireConcern};

impl Command for RetireConcern {
    type Output = Done<ConcernRecorded>;

    const SPEC: Spec = Spec {
        tool: "retire_concern",
        verb: "retire-concern",
        group: Group::Survey,
        summary: "Drop a concern for all subsystems.",
        example: "fieldbook retire-concern --code aliasing --merged-into races",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| concerns::retire(tx, &self)).map(Done::new)
    }
}
