//! Who is calling, and how much of a reply its model gets to see.

use crate::commands::{Budget, HostLimit};

/// Past 50,000 characters, Claude Code gives its model a preview and the path of a file.
const CLAUDE_CODE_BYTES: usize = 49_500;

/// Codex allows the models that it knows 10,000 tokens of four bytes, and cuts the middle out of more.
const CODEX_BYTES: usize = 39_500;

/// Any other model is allowed 10,000 bytes.
const CODEX_OTHER_MODEL_BYTES: usize = 9_800;

pub struct Client {
    /// The name in its `clientInfo`.
    pub name: Option<String>,
    /// The model that made this call, which only Codex tells.
    pub model: Option<String>,
}

impl Client {
    /// The name under which this client writes, through the server `session_id`.
    pub fn actor(&self, session_id: &str) -> String {
        format!("mcp:{}/{session_id}", self.name.as_deref().unwrap_or("unknown"))
    }

    pub fn budget(&self) -> Budget {
        let bytes = self.name.as_deref().and_then(|name| match name {
            "claude-code" => Some(CLAUDE_CODE_BYTES),
            _ if !name.starts_with("codex") => None,
            _ if self.model.as_deref().is_none_or(is_known_to_codex) => Some(CODEX_BYTES),
            _ => Some(CODEX_OTHER_MODEL_BYTES),
        });
        Budget { shortens_lists: true, host: bytes.map(|bytes| HostLimit { bytes }) }
    }
}

/// Codex's own list starts at GPT-5.5. A mistake in the other direction only makes the parts smaller.
fn is_known_to_codex(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next()?.parse::<f64>().ok());
    version.is_some_and(|version| version >= 5.5)
}
