//! What agent hosts send to a hook, and the replies that they read.

mod shell;
mod tools;

use std::io::BufRead;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

pub use tools::FileAccess;

use crate::platform::paths::native;

/// The forms of reply. The editors also run the hooks of Claude Code, so an event tells which is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Claude Code and Codex.
    #[default]
    Claude,
    VsCode,
    Cursor,
}

/// The moments at which a hook has work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    SubagentStart,
    BeforeTool,
    AfterTool,
    Compaction,
    TurnEnd,
}

/// One event. Keys that are not named here, such as a tool's whole output, are skipped unread.
#[derive(Deserialize)]
pub struct HookEvent {
    #[serde(default, alias = "hookEventName")]
    hook_event_name: String,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    conversation_id: Option<String>,
    transcript_path: Option<String>,
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    /// Why a session starts.
    source: Option<String>,
    tool_name: Option<String>,
    tool_input: Option<Box<RawValue>>,
    stop_hook_active: Option<bool>,
    loop_count: Option<u64>,
    status: Option<String>,
    cursor_version: Option<Value>,
    /// Only VS Code sends one.
    timestamp: Option<Value>,
    /// The dialect of the host whose set-up ran the hook, for an event that does not tell.
    #[serde(skip)]
    pub installed_for: Dialect,
}

impl HookEvent {
    /// Reads one JSON object, and does not wait for the input to end. `None` if it is no event.
    pub fn read(mut input: impl BufRead) -> Option<Self> {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        if input.fill_buf().ok()?.starts_with(BYTE_ORDER_MARK) {
            input.consume(BYTE_ORDER_MARK.len());
        }
        Self::deserialize(&mut serde_json::Deserializer::from_reader(input)).ok()
    }

    pub fn dialect(&self) -> Dialect {
        if self.cursor_version.is_some() || self.conversation_id.is_some() {
            Dialect::Cursor
        } else if self.timestamp.is_some() && self.installed_for == Dialect::Claude {
            Dialect::VsCode
        } else {
            self.installed_for
        }
    }

    pub fn moment(&self) -> Option<Moment> {
        Some(match self.hook_event_name.to_ascii_lowercase().as_str() {
            "subagentstart" => Moment::SubagentStart,
            "pretooluse" => Moment::BeforeTool,
            "posttooluse" => Moment::AfterTool,
            "precompact" => Moment::Compaction,
            "stop" | "subagentstop" => Moment::TurnEnd,
            _ => return None,
        })
    }

    pub fn session(&self) -> Option<&str> {
        let names = [&self.conversation_id, &self.session_id, &self.transcript_path];
        names.into_iter().flatten().map(String::as_str).find(|name| !name.is_empty())
    }

    /// The subagent's id. Empty for the main agent.
    pub fn agent(&self) -> &str {
        self.agent_id.as_deref().unwrap_or_default()
    }

    /// Where the agent is working.
    pub fn directory(&self) -> Option<PathBuf> {
        let named = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        named.map(|dir| native(dir).into_owned()).find(|dir| dir.is_absolute())
    }

    /// Whether a session starts because its context was compacted.
    pub fn follows_compaction(&self) -> bool {
        self.source.as_deref() == Some("compact")
    }

    /// Whether a session starts without what it has been told so far.
    pub fn has_lost_context(&self) -> bool {
        matches!(self.source.as_deref(), Some("compact" | "clear"))
    }

    /// Whether a session starts that has started before.
    pub fn is_restart(&self) -> bool {
        self.has_lost_context() || self.source.as_deref() == Some("resume")
    }

    /// Whether the turn may be continued: no hook has done so already, and the user has not stopped it.
    pub fn may_continue_turn(&self) -> bool {
        self.stop_hook_active != Some(true)
            && self.loop_count.unwrap_or(0) == 0
            && !matches!(self.status.as_deref(), Some("aborted" | "error"))
    }

    /// The files that the tool reads and may change, as it names them.
    pub fn file_access(&self) -> FileAccess {
        let call = self.tool_name.as_deref().zip(self.tool_input.as_deref());
        call.map(|(tool, input)| FileAccess::of(tool, input.get())).unwrap_or_default()
    }

    /// The arguments, if the tool is one of our server's.
    pub fn our_arguments(&self) -> Option<Map<String, Value>> {
        self.tool_name.as_deref().filter(|tool| tool.starts_with("mcp__fieldbook__"))?;
        serde_json::from_str(self.tool_input.as_deref()?.get()).ok()
    }

    /// The reply that puts `text` before the model.
    pub fn reply_with_context(&self, text: &str) -> Value {
        match self.dialect() {
            Dialect::Cursor => json!({"additional_context": text}),
            _ => {
                json!({"hookSpecificOutput": {"hookEventName": self.hook_event_name, "additionalContext": text}})
            }
        }
    }

    /// The reply that gives the model one more step, with `text`.
    pub fn reply_continuing_turn(&self, text: &str) -> Value {
        match self.dialect() {
            Dialect::Cursor => json!({"followup_message": text}),
            Dialect::VsCode if self.hook_event_name == "Stop" => {
                json!({"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": text}})
            }
            _ => json!({"decision": "block", "reason": text}),
        }
    }

    /// The reply that changes a tool's arguments. It decides nothing about permission.
    pub fn reply_with_arguments(&self, arguments: Map<String, Value>) -> Value {
        json!({"hookSpecificOutput": {"hookEventName": self.hook_event_name, "updatedInput": arguments}})
    }
}
