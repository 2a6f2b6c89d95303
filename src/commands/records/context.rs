use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::base::{DEFAULT_FOLDER, Snapshot};
use crate::commands::setup::claude_folder;
use crate::commands::{Command, Context, Form, Group, Spec, access};
use crate::format::pin_manifest::Budgets;
use crate::knowledge::records::context::{Excerpt, Limits, ranked};
use crate::knowledge::start::Opening;
use crate::model::{Error, Result};
use crate::records::pins::{self, Pin};
use crate::render::{Text, context_block, opening};

#[derive(Deserialize, JsonSchema)]
pub struct StartUp {
    #[serde(flatten)]
    block: Block,
    format: Option<Format>,
    /// For json; default SessionStart.
    event: Option<String>,
}

impl Command for StartUp {
    type Output = Text;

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

    fn run(self, cx: &Context) -> Result<Text> {
        let is_for_hook = self.format == Some(Format::Json);
        let reader = match self.event.as_deref() {
            _ if !is_for_hook => Reader::Caller,
            Some("SubagentStart") => Reader::Subagent,
            _ => Reader::Session,
        };
        let block = self.block.text(cx, reader)?;
        if !is_for_hook || block.is_empty() {
            return Ok(Text(block));
        }
        let event = self.event.as_deref().unwrap_or("SessionStart");
        let mut output = json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": block}});
        // Cursor names its event so, and reads only this key. Codex refuses keys that it does not know.
        if event == "sessionStart" {
            output["additional_context"] = block.into();
        }
        Ok(Text(output.to_string()))
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Markdown,
    Json,
}

/// Whom a block is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Caller,
    Session,
    Subagent,
    /// It is kept in a file that may be committed.
    File,
}

/// The arguments that choose a block.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    /// Such as session-start or compact.
    profile: Option<String>,
    /// Default 4000.
    budget_tokens: Option<usize>,
    /// Show a smaller base in full.
    full_under_tokens: Option<usize>,
    /// The most important items that fit, not all or none.
    #[serde(default)]
    ranked: bool,
}

impl Block {
    pub const FLAGS: &[(&str, &str)] = &[("budgetTokens", "budget"), ("fullUnderTokens", "full-under")];

    pub fn text(&self, cx: &Context, reader: Reader) -> Result<String> {
        let is_for_hook = matches!(reader, Reader::Session | Reader::Subagent);
        let (pins, place, profile) = (access::pins(cx)?, cx.place()?, self.profile.as_deref());
        let flags = Budgets { budget: self.budget_tokens, full_under: self.full_under_tokens };
        let limits = Limits::new(flags.or(pins.budgets(profile)), profile, is_for_hook, self.ranked);
        let pins = pins.winning();
        let own = open_own(cx, &pins, is_for_hook || profile.is_some()).transpose().map(|base| (base, None));
        let pinned = pins.iter().filter(|pin| pin.is_in(profile));
        let pinned =
            pinned.filter_map(|pin| Some((access::open_pinned(cx, pin).transpose()?, pin.settings.mode)));
        let (mut bases, mut excerpts, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for (base, mode) in own.into_iter().chain(pinned) {
            let read = |base: Rc<Snapshot>| {
                Ok((Excerpt::read(&base, &pins::relative(&place.root, base.dir()), mode, limits)?, base))
            };
            match base.and_then(read) {
                Ok((excerpt, base)) => {
                    excerpts.push(excerpt);
                    bases.push(base);
                }
                Err(error) => failures.push(error),
            }
        }
        // A base that fails hides no other, but silence would say that there is no base at all.
        if excerpts.is_empty() {
            Error::gather(failures)?;
            if reader != Reader::Session {
                return Ok(String::new());
            }
            let opening = Opening::read(&*cx.base()?, claude_folder(cx).as_deref())?;
            return Ok(context_block::without_base(&opening::text(&opening, limits.budget)));
        }
        let opening = opening::text(&own_opening(cx, &bases, reader)?, limits.budget);
        failures
            .iter()
            .for_each(|error| cx.note(format!("A base is passed over: {error}. {}", error.hint())));
        if !self.ranked {
            return Ok(context_block::block(&opening, &excerpts, limits));
        }
        let knowledge: Vec<_> =
            excerpts.iter().zip(&bases).map(|(one, base)| one.size.knowledge(base)).collect();
        context_block::ranked::block(&opening, &ranked::StartUp::of(&knowledge)?, &excerpts, limits)
    }
}

/// That of the project's own base, if it is among `bases`. How to begin is for whoever can ask the user.
fn own_opening(cx: &Context, bases: &[Rc<Snapshot>], reader: Reader) -> Result<Opening> {
    let location = cx.location().ok();
    let own = bases.iter().find(|base| location.as_ref().is_some_and(|own| own.dir == base.dir()));
    match (own, reader) {
        (None, _) => Ok(Opening::default()),
        (Some(own), Reader::Caller | Reader::Session) => Opening::read(own, claude_folder(cx).as_deref()),
        (Some(own), _) => Ok(Opening { overview: own.store().overview()?, found: Vec::new() }),
    }
}

/// The base that counts as pinned unless a manifest names it: `.fieldbook/`, or the one that was given.
/// strauss-kb's folder needs its pin, as it does in that program, except at the start of a session.
fn open_own(cx: &Context, pins: &[Pin], starts_session: bool) -> Result<Option<Rc<Snapshot>>> {
    let own = cx.location()?;
    let counts = (starts_session || own.is_named || own.dir.ends_with(DEFAULT_FOLDER)) && own.exists();
    (counts && !pins.iter().any(|pin| pin.dir == own.dir)).then(|| cx.base_at(&own)).transpose()
}
