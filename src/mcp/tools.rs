//! The tool list, from the command table.
//!
//! Deriving the schemas takes more instructions than all the rest of the server's start, so they are
//! generated ahead.

use std::sync::{Arc, OnceLock};

use rmcp::model::Tool;

use super::gateway;
use crate::commands::{self, Definition, Offer};

/// Each command as a tool, one on a line, in the order of the table.
const DESCRIPTIONS: &str = include_str!("tools.jsonl");

/// Which tools are listed. Any tool can be called, listed or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolSet {
    All,
    Core,
    /// The core, `reanchor`, and the two tools that reach all others. A new set-up has this.
    Compact,
    Records,
    Survey,
}

impl ToolSet {
    fn lists(self, definition: &Definition) -> bool {
        match (self, definition.spec.offer) {
            (_, Offer::Never) => false,
            (ToolSet::All, _) => true,
            (ToolSet::Core, offer) => offer == Offer::Core,
            (ToolSet::Compact, offer) => offer == Offer::Core || definition.spec.tool == "reanchor",
            (ToolSet::Records, _) => definition.serves_records(),
            (ToolSet::Survey, _) => definition.serves_survey(),
        }
    }

    /// The tools of this set, in the order of the command table.
    pub fn tools(self) -> serde_json::Result<Vec<Tool>> {
        let is_listed = |line: &&str| {
            let name = line.strip_prefix(r#"{"name":""#).and_then(|rest| rest.split('"').next());
            commands::table().any(|definition| Some(definition.spec.tool) == name && self.lists(definition))
        };
        let gateway = (self == ToolSet::Compact).then(gateway::tools).into_iter().flatten();
        DESCRIPTIONS.lines().filter(is_listed).map(serde_json::from_str).chain(gateway.map(Ok)).collect()
    }
}

/// The tools of one set, parsed once.
#[derive(Clone)]
pub struct ToolList {
    set: ToolSet,
    parsed: Arc<OnceLock<Result<Vec<Tool>, String>>>,
}

impl ToolList {
    /// Parses them during the handshake, since every host asks for them next.
    pub fn prepare(set: ToolSet) -> Self {
        let list = Self { set, parsed: Arc::default() };
        let ahead = list.clone();
        // Without the thread, the first request for the list parses it.
        let _ = std::thread::Builder::new().spawn(move || drop(ahead.get()));
        list
    }

    pub fn get(&self) -> Result<Vec<Tool>, String> {
        self.parsed.get_or_init(|| self.set.tools().map_err(|cause| cause.to_string())).clone()
    }
}

#[cfg(test)]
mod tests {
    use rmcp::model::ToolAnnotations;

    use super::*;
    use crate::commands::Effect;

    fn describe(definition: &Definition) -> Tool {
        let annotations = match definition.spec.effect {
            Effect::Reads => ToolAnnotations::new().read_only(true),
            // A tool is taken to write, and to destroy, unless it says otherwise. Nothing is ever erased here.
            Effect::WritesEvents | Effect::WritesFiles => {
                ToolAnnotations::new().read_only(false).destructive(false)
            }
        };
        // Codex asks before each write by a tool that may reach beyond the machine.
        Tool::new(definition.spec.tool, definition.spec.description(), definition.input_schema())
            .with_annotations(annotations.open_world(false))
    }

    #[test]
    fn generated_tool_descriptions() {
        let line = |definition| serde_json::to_string(&describe(definition)).unwrap() + "\n";
        crate::assert_generated("src/mcp/tools.jsonl", &commands::table().map(line).collect::<String>());
    }
}
