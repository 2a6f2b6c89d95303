use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::concerns::{self, SetDisposition};

impl Command for SetDisposition {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "set_disposition",
        verb: "set-disposition",
        group: Group::Survey,
        summary: "Answer a concern for a subsystem, with evidence.",
        guidance: "File each bug as a finding too.",
        example: "fieldbook set-disposition < verdict.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let (evidence_ids, quality) = cx.write(|tx| concerns::dispose(tx, &self))?;
        done(json!({
            "subsystem_id": self.subsystem_id, "concern_code": self.concern_code,
            "evidence_quality": quality, "evidence_ids": evidence_ids,
        }))
    }
}
