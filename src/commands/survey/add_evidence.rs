use schemars::JsonSchema;
use serde::Deserialize;

use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::model::cited::Citation;
use crate::survey::write::{self, EvidenceAdded};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct AddEvidence(Citation);

impl Command for AddEvidence {
    type Output = Done<EvidenceAdded>;

    const SPEC: Spec = Spec {
        tool: "add_evidence",
        verb: "add-evidence",
        group: Group::Findings,
        summary: "Check a citation and keep it.",
        guidance: "Other tools' `citations` are the same.",
        example: "fieldbook add-evidence --file-path src/cache.rs --symbol Cache::evict",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| write::add_evidence(tx, &self.0)).map(Done::new)
    }
}
