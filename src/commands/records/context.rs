use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::base::{Base, DEFAULT_FOLDER};
use crate::commands::{Command, Context, Form, Group, Reply, Spec, access};
use crate::model::Result;
use crate::records::context::{self, Excerpt, Limits};
use crate::records::pins::{self, Pin};
use crate::text::pin_manifest::Budgets;

#[derive(Deserialize, JsonSchema)]
pub struct StartUp {
    #[serde(flatten)]
    block: Block,
    format: Option<Format>,
    event: Option<String>,
}

impl Command for StartUp {
    const SPEC: Spec = Spec {
        tool: "kb_context",
        verb: "context",
        group: Group::Ask,
        summary: "Give the pinned bases as a block for a prompt.",
        example: "fieldbook context --profile session-start",
        form: Form::Text,
        flags: Block::FLAGS,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let is_for_hook = self.format == Some(Format::Json);
        let block = self.block.text(cx, is_for_hook)?;
        if !is_for_hook || block.is_empty() {
            return Ok(Reply::of_text(block));
        }
        let event = self.event.as_deref().unwrap_or("SessionStart");
        let mut output = json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": block}});
        // Cursor names its event so, and reads only this key. Codex refuses keys that it does not know.
        if event == "sessionStart" {
            output["additional_context"] = block.into();
        }
        Ok(Reply::of_text(output.to_string()))
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Markdown,
    Json,
}

/// The arguments that choose a block.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    profile: Option<String>,
    budget_tokens: Option<usize>,
    full_under_tokens: Option<usize>,
}

impl Block {
    pub const FLAGS: &[(&str, &str)] = &[("budgetTokens", "budget"), ("fullUnderTokens", "full-under")];

    pub fn text(&self, cx: &Context, is_for_hook: bool) -> Result<String> {
        let (pins, place, profile) = (access::pins(cx)?, cx.place()?, self.profile.as_deref());
        let flags = Budgets { budget: self.budget_tokens, full_under: self.full_under_tokens };
        let limits = Limits::new(flags.or(pins.budgets(profile)), profile, is_for_hook);
        let pins = pins.winning();
        let own = cx.location().and_then(|own| {
            let counts = (own.is_named || own.dir.ends_with(DEFAULT_FOLDER)) && own.exists();
            (counts && !pins.iter().any(|pin| pin.dir == own.dir)).then(|| cx.base_at(&own)).transpose()
        });
        let own = own
            .inspect_err(|error| cx.note(format!("Passed over: {error}. {}", error.hint())))
            .ok()
            .flatten();
        let pinned = pins.iter().filter(|pin| pin.is_in(profile));
        let pinned = pinned.filter_map(|pin| Some((open_pinned(cx, pin)?, pin.entry.mode)));
        let excerpts =
            own.map(|base| (base, None)).into_iter().chain(pinned).map(|(base, mode)| {
                Excerpt::read(&base, &pins::relative(&place.root, base.dir()), mode, limits)
            });
        Ok(context::block(&excerpts.collect::<Result<Vec<_>>>()?, limits))
    }
}

/// A pinned base. One that cannot be had is said to be so, and hides none of the others.
pub fn open_pinned(cx: &Context, pin: &Pin) -> Option<Rc<Base>> {
    let opened =
        access::locate_pinned(cx, pin).and_then(|at| at.exists().then(|| cx.base_at(&at)).transpose());
    let reason = match opened {
        Ok(Some(base)) => return Some(base),
        Ok(None) => "there is no base there.".to_owned(),
        Err(error) => format!("{error}. {}", error.hint()),
    };
    cx.note(format!("The {} pin of {} is passed over: {reason}", pin.file.layer.as_str(), pin.entry.path));
    None
}
