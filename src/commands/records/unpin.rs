use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Effect, Group, Spec, access};
use crate::model::Result;
use crate::records::pins::{self, Layer};
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct Unpin {}

impl Command for Unpin {
    type Output = Unpinned;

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

    fn run(self, cx: &Context) -> Result<Unpinned> {
        let (dir, root) = (cx.location()?.dir, &cx.place()?.root);
        let mut found: Vec<_> = access::pins(cx)?.all().filter(|pin| pin.dir == dir).collect();
        found.dedup_by_key(|pin| pin.file.layer);
        found.iter().try_for_each(|pin| pin.file.unpin(&dir))?;
        let layers = found.iter().map(|pin| pin.file.layer).collect();
        Ok(Unpinned { path: pins::relative(root, &dir), removed: !found.is_empty(), layers })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Unpinned {
    path: String,
    removed: bool,
    /// The manifests that had it.
    layers: Vec<Layer>,
}

impl Output for Unpinned {}
