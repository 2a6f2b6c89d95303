use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::context::open_pinned;
use crate::commands::{Command, Context, Group, Reply, Spec, access};
use crate::model::{Kind, Result};
use crate::records::pins::Pin;

#[derive(Deserialize, JsonSchema)]
pub struct Pins {}

impl Command for Pins {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_pins",
        verb: "pins",
        group: Group::SetUp,
        summary: "List the pinned bases.",
        example: "fieldbook pins",
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let describe = |pin: Pin| {
            let counted = open_pinned(cx, &pin)
                .and_then(|base| base.map(|base| base.store().total(Kind::Record)).transpose());
            let count =
                counted.inspect_err(|error| cx.note(format!("{error}. {}", error.hint()))).ok().flatten();
            json!({
                "path": pin.entry.path, "layer": pin.file.layer, "pinnedAt": pin.entry.pinned_at,
                "absolutePath": pin.dir.to_string_lossy(), "valid": count.is_some(), "recordCount": count.unwrap_or(0),
                "mode": pin.entry.mode, "profiles": pin.entry.profiles, "frozen": pin.is_frozen(),
            })
        };
        Ok(Reply::of_json(access::pins(cx)?.winning().into_iter().map(describe).collect()))
    }
}
