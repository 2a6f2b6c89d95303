use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Spec};
use crate::model::Result;
use crate::records::change::{self, Verified};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verify {
    concept_id: String,
    /// What you checked.
    note: String,
}

impl Command for Verify {
    type Output = Verified;

    const SPEC: Spec = Spec {
        tool: "kb_verify",
        verb: "verify",
        group: Group::Check,
        summary: "Vouch for a record after checking it, which clears its drift.",
        guidance: "An agent cannot verify its own.",
        example: r#"fieldbook verify fact.wal-mode --note "PRAGMA journal_mode gives wal.""#,
        positionals: &["conceptId"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Verified> {
        cx.write(|tx| change::verify(tx, &self.concept_id, &self.note))?
    }
}
