use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Spec};
use crate::model::Result;
use crate::model::record::Status;
use crate::records::change;
use crate::records::supersession::Consequences;
use crate::render::Output;
use crate::render::terminal::{Printer, name, plain, record_writes, word};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetStatus {
    concept_id: String,
    status: Status,
    reason: Option<String>,
}

impl Command for SetStatus {
    type Output = StatusSet;

    const SPEC: Spec = Spec {
        tool: "kb_status",
        verb: "status",
        summary: "Move a record to another status.",
        guidance: "Accepting applies its `supersedes`; rejecting undoes it.",
        example: "fieldbook status requirement.works-offline accepted --reason \"Agreed in review.\"",
        positionals: &["conceptId", "status"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<StatusSet> {
        let consequences =
            cx.write(|tx| change::set_status(tx, &self.concept_id, self.status, self.reason.as_deref()))?;
        Ok(StatusSet { concept_id: self.concept_id, status: self.status, consequences })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatusSet {
    concept_id: String,
    status: Status,
    #[serde(flatten)]
    consequences: Consequences,
}

impl Output for StatusSet {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([name(&self.concept_id), plain(" is now "), word(self.status.as_str())]);
        record_writes::consequences(out, &self.consequences);
    }
}
