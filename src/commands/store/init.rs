use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::base::{self, LogLayout};
use crate::commands::{Command, Context, Effect, Group, Offer, Reply, Spec, access};
use crate::model::Result;

#[derive(Deserialize, JsonSchema)]
pub struct Init {
    /// Give the base a repository of its own, hidden from the project's.
    #[serde(default)]
    independent: bool,
    /// Where new events go: one file, or a file each, which merges anywhere.
    log: Option<LogLayout>,
}

impl Command for Init {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let location = cx.location()?;
        access::check_not_frozen(cx, &location)?;
        let created = !location.exists();
        base::init(&location, self.independent, self.log, &cx.settings().git)?;
        let base = cx.base()?;
        if let Some(advice) = base.layout_advice().filter(|_| self.log.is_none()) {
            cx.note(format!("{advice}. `fieldbook init --log segments` makes such merges safe."));
        }
        Ok(Reply::of_json(json!({
            "ok": true,
            "created": created,
            "path": base.dir().to_string_lossy(),
            "storage_mode": location.storage_mode(),
            "log_layout": LogLayout::of(base.dir()),
        })))
    }
}
