use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::concerns::{self, AddConcern};

impl Command for AddConcern {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "add_concern",
        verb: "add-concern",
        group: Group::Survey,
        summary: "Add a question that every subsystem must answer.",
        example: "fieldbook add-concern --code clock-skew --probe \"Does it trust the wall clock?\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| concerns::add(tx, &self))?;
        done(json!({"code": self.code}))
    }
}
