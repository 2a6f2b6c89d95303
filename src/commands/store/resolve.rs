use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base;
use crate::commands::{Command, Context, Group, Spec};
use crate::model::{Kind, Result};
use crate::render::Output;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resolve {
    /// A record's id, or that of a survey entity.
    concept_id: String,
    /// The event that wins, from the `contested` warning.
    side: String,
}

impl Command for Resolve {
    type Output = Resolved;

    const SPEC: Spec = Spec {
        tool: "kb_resolve",
        verb: "resolve",
        group: Group::Check,
        summary: "End a contest between two branches by choosing one side.",
        guidance: "Both stay in the history.",
        example: "fieldbook resolve decision.use-sqlite --side 019b5493-5d0c-7c1e-9a43-1f6e2d8b7a10",
        positionals: &["conceptId"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Resolved> {
        let key = cx.write(|tx| base::resolve_contest(tx, &self.concept_id, &self.side))?;
        Ok(Resolved { ok: true, concept_id: key.id, kind: key.kind, side: self.side })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resolved {
    ok: bool,
    concept_id: String,
    kind: Kind,
    /// The event that won.
    side: String,
}

impl Output for Resolved {}
