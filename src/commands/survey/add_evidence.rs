use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::model::cited::Citation;
use crate::survey::entry::{self, Evidence};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct AddEvidence(Citation);

impl Command for AddEvidence {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let Evidence { id, kind, cited, .. } = cx.write(|tx| entry::add_evidence(tx, &self.0))?;
        done(json!({
            "id": id, "kind": kind, "file_path": cited.file_path, "line_range": cited.line_range,
            "ref_sha": cited.ref_sha, "uncommitted": cited.uncommitted,
        }))
    }
}
