use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{self, LogLayout};
use crate::commands::{Command, Context, Effect, Group, Offer, Spec, access};
use crate::model::Result;
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct Init {
    /// Give the base a repository of its own, hidden from the project's.
    #[serde(default)]
    independent: bool,
    /// Where new events go: one file, or a file each, which merges anywhere.
    log: Option<LogLayout>,
}

impl Command for Init {
    type Output = Initialised;

    const SPEC: Spec = Spec {
        tool: "init",
        verb: "init",
        group: Group::SetUp,
        summary: "Make the base, or change how it is stored.",
        guidance: "Optional, since the first write makes a base, and safe to repeat.",
        example: "fieldbook init --log segments",
        effect: Effect::WritesFiles,
        offer: Offer::Never,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Initialised> {
        let location = cx.location()?;
        access::check_not_frozen(cx, &location)?;
        let created = !location.exists();
        base::init(&location, self.independent, self.log, &cx.settings().git)?;
        let base = cx.base()?;
        if let Some(advice) = location.layout_advice().filter(|_| self.log.is_none()) {
            cx.note(format!("{advice}. `fieldbook init --log segments` makes such merges safe."));
        }
        Ok(Initialised {
            ok: true,
            created,
            path: base.dir().to_string_lossy().into_owned(),
            storage_mode: location.storage_mode(),
            log_layout: LogLayout::of(base.dir()),
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Initialised {
    ok: bool,
    /// False if there was a base already.
    created: bool,
    path: String,
    storage_mode: &'static str,
    log_layout: LogLayout,
}

impl Output for Initialised {}
