use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Spec};
use crate::model::Result;
use crate::model::record::Status;
use crate::records::change;
use crate::render::Output;
use crate::render::terminal::{Printer, name, plain, word};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetStatus {
    concept_id: String,
    status: Status,
}

impl Command for SetStatus {
    type Output = StatusSet;

    const SPEC: Spec = Spec {
        tool: "kb_status",
        verb: "status",
        summary: "Move a record to another status.",
        guidance: "To replace one, supersede it.",
        example: "fieldbook status requirement.works-offline accepted",
        positionals: &["conceptId", "status"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<StatusSet> {
        cx.write(|tx| change::set_status(tx, &self.concept_id, self.status))?;
        Ok(StatusSet { concept_id: self.concept_id, status: self.status })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatusSet {
    concept_id: String,
    status: Status,
}

impl Output for StatusSet {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([name(&self.concept_id), plain(" is now "), word(self.status.as_str())]);
    }
}
