use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Effect, Group, Reply, Spec, access};
use crate::model::Result;
use crate::records::pins::{self};

#[derive(Deserialize, JsonSchema)]
pub struct Unpin {}

impl Command for Unpin {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_unpin",
        verb: "unpin",
        group: Group::SetUp,
        summary: "Remove a base's pins.",
        example: "fieldbook unpin docs/kb",
        effect: Effect::WritesFiles,
        positionals: &["bundlePath"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let (dir, root) = (cx.location()?.dir, &cx.place()?.root);
        let mut found: Vec<_> = access::pins(cx)?.all().filter(|pin| pin.dir == dir).collect();
        found.dedup_by_key(|pin| pin.file.layer);
        found.iter().try_for_each(|pin| pin.file.unpin(&dir))?;
        let layers: Vec<_> = found.iter().map(|pin| pin.file.layer).collect();
        Ok(Reply::of_json(
            json!({"path": pins::relative(root, &dir), "removed": !found.is_empty(), "layers": layers}),
        ))
    }
}
