use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::concerns::{self, RetireConcern};

impl Command for RetireConcern {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "retire_concern",
        verb: "retire-concern",
        group: Group::Survey,
        summary: "Drop a concern for all subsystems.",
        example: "fieldbook retire-concern --code aliasing --merged-into races",
        offer: Offer::Rare,
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| concerns::retire(tx, &self))?;
        done(json!({"code": self.code}))
    }
}
