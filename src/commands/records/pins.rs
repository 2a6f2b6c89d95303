use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::access::open_pinned;
use crate::commands::{Command, Context, Group, Spec, access};
use crate::format::pin_manifest::Mode;
use crate::model::{Kind, Result};
use crate::records::pins::{Layer, Pin};
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct Pins {}

impl Command for Pins {
    type Output = Vec<PinnedBase>;

    const SPEC: Spec = Spec {
        tool: "kb_pins",
        verb: "pins",
        group: Group::SetUp,
        summary: "List the pinned bases.",
        example: "fieldbook pins",
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Vec<PinnedBase>> {
        let describe = |pin: Pin| {
            let counted = open_pinned(cx, &pin)
                .and_then(|base| base.map(|base| base.store().total(Kind::Record)).transpose());
            let count =
                counted.inspect_err(|error| cx.note(format!("{error}. {}", error.hint()))).ok().flatten();
            PinnedBase {
                frozen: pin.is_frozen(),
                path: pin.settings.path,
                layer: pin.file.layer,
                pinned_at: pin.settings.pinned_at,
                absolute_path: pin.dir.to_string_lossy().into_owned(),
                valid: count.is_some(),
                record_count: count.unwrap_or(0),
                mode: pin.settings.mode,
                profiles: pin.settings.profiles,
            }
        };
        Ok(access::pins(cx)?.winning().into_iter().map(describe).collect())
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PinnedBase {
    path: String,
    layer: Layer,
    pinned_at: Option<String>,
    absolute_path: String,
    /// Whether there is a base there that can be read.
    valid: bool,
    record_count: usize,
    mode: Option<Mode>,
    profiles: Option<Vec<String>>,
    frozen: bool,
}

impl Output for Vec<PinnedBase> {}
