use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Location;
use crate::commands::{Command, Context, Effect, Group, Spec, access};
use crate::format::pin_manifest::{Mode, PinSettings};
use crate::model::{Error, Result, time};
use crate::records::pins::Layer;
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct Pin {
    /// Default: by size.
    mode: Option<Mode>,
    /// Default: all.
    profiles: Option<Vec<String>>,
    /// Default project.
    #[serde(default)]
    layer: Layer,
    /// Refuse writes.
    frozen: Option<bool>,
}

impl Command for Pin {
    type Output = Pinned;

    const SPEC: Spec = Spec {
        tool: "kb_pin",
        verb: "pin",
        group: Group::SetUp,
        summary: "Show a base at the start of every conversation.",
        example: "fieldbook pin docs/kb --mode full --frozen",
        effect: Effect::WritesFiles,
        positionals: &["bundlePath"],
        switches: &[
            ("local", "layer", "\"local\""),
            ("user", "layer", "\"user\""),
            ("unfreeze", "frozen", "false"),
        ],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Pinned> {
        let Self { mode, profiles, layer, frozen } = self;
        let location = cx.location()?;
        let files = access::pin_files(cx, Some(&cx.place()?.root));
        let file = files.iter().find(|file| file.layer == layer).ok_or_else(|| {
            Error::invalid("there is no home folder for the user's pins", "Set HOME or STRAUSS_KB_USER_ROOT.")
        })?;
        let wanted = PinSettings {
            pinned_at: Some(time::format(cx.now())),
            mode,
            profiles,
            frozen,
            ..PinSettings::default()
        };
        let (settings, was_pinned) = file.pin(&location.dir, wanted)?;
        warn_if_ineffective(cx, &location, layer)?;
        Ok(Pinned { path: settings.path, layer, pinned_at: settings.pinned_at, already_pinned: was_pinned })
    }
}

fn warn_if_ineffective(cx: &Context, location: &Location, layer: Layer) -> Result<()> {
    let Some(winner) = access::pins(cx)?.all().find(|pin| pin.dir == location.dir) else { return Ok(()) };
    if winner.file.layer != layer {
        cx.note(format!(
            "The {} manifest pins this base too, and its settings win.",
            winner.file.layer.as_str()
        ));
    }
    if let Err(refusal) = access::locate_pinned(cx, &winner) {
        cx.note(format!("{refusal}, so this pin alone does not show it. {}", refusal.hint()));
    } else if !location.exists() {
        cx.note(format!("There is no base at {} yet.", location.dir.display()));
    }
    Ok(())
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pinned {
    path: String,
    layer: Layer,
    pinned_at: Option<String>,
    already_pinned: bool,
}

impl Output for Pinned {}
