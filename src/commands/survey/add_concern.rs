use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::concerns::{self, AddConcern, ConcernRecorded};

impl Command for AddConcern {
    type Output = Done<ConcernRecorded>;

    const SPEC: Spec = Spec {
        tool: "add_concern",
        verb: "add-concern",
        group: Group::Survey,
        summary: "Add a question that every subsystem must answer.",
        example: "fieldbook add-concern --code clock-skew --probe \"Does it trust the wall clock?\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| concerns::add(tx, &self)).map(Done::new)
    }
}
