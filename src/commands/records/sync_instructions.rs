use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::{Block, Reader};
use crate::base;
use crate::commands::{Command, Context, Effect, Group, Offer, Spec};
use crate::model::{Code, Error, Result};
use crate::records::instructions;
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
pub struct SyncInstructions {
    /// Such as AGENTS.md or CLAUDE.md.
    file: String,
    #[serde(flatten)]
    block: Block,
}

impl Command for SyncInstructions {
    type Output = InstructionsSynced;

    const SPEC: Spec = Spec {
        tool: "kb_sync_instructions",
        verb: "sync-instructions",
        group: Group::SetUp,
        summary: "Keep the block of `context` in a file of agent instructions.",
        guidance: "Only the text between its markers changes.",
        example: "fieldbook sync-instructions AGENTS.md",
        effect: Effect::WritesFiles,
        offer: Offer::Never,
        positionals: &["file"],
        flags: Block::FLAGS,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<InstructionsSynced> {
        let place = cx.place()?;
        let named = base::resolve(&cx.options().directory).join(&self.file);
        let real = base::resolve(&named);
        let is_named_inside = named.starts_with(&place.root) && !named.iter().any(|part| part == "..");
        if is_named_inside && !real.starts_with(&place.root) {
            let message = format!("{} is a link to {}, outside the project", self.file, real.display());
            return Err(Error::new(
                Code::Untrusted,
                message,
                "If that is the file you mean, give its own path.",
            ));
        }
        let action = instructions::sync(&real, &self.block.text(cx, Reader::File)?)?;
        Ok(InstructionsSynced { file: self.file, action })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct InstructionsSynced {
    file: String,
    /// One of created, appended, replaced, removed and unchanged.
    action: &'static str,
}

impl Output for InstructionsSynced {}
