use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Spec};
use crate::model::Result;
use crate::records::change;
use crate::render::Output;
use crate::render::terminal::{Printer, name, plain};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Supersede {
    concept_id: String,
    replacement_id: String,
}

impl Command for Supersede {
    type Output = Superseded;

    const SPEC: Spec = Spec {
        tool: "kb_supersede",
        verb: "supersede",
        summary: "Mark a record as replaced by another, keeping it as history.",
        example: "fieldbook supersede decision.use-postgres decision.use-sqlite",
        positionals: &["conceptId", "replacementId"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Superseded> {
        cx.write(|tx| change::supersede(tx, &self.concept_id, &self.replacement_id))?;
        Ok(Superseded { superseded: self.concept_id, replaced_by: self.replacement_id })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Superseded {
    superseded: String,
    replaced_by: String,
}

impl Output for Superseded {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([name(&self.superseded), plain(" is superseded by "), name(&self.replaced_by)]);
    }
}
