use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Spec};
use crate::model::Result;
use crate::model::record::NO_DECISION;
use crate::records::compose;
use crate::render::Output;
use crate::render::terminal::{Printer, name, plain};

#[derive(Deserialize, JsonSchema)]
pub struct NoDecision {
    reason: String,
}

impl Command for NoDecision {
    type Output = NothingDecided;

    const SPEC: Spec = Spec {
        tool: "kb_no_decision",
        verb: "no-decision",
        summary: "Say that a piece of work held no decision worth recording.",
        example: "fieldbook no-decision A rename, with no change in behaviour",
        positionals: &["reason..."],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<NothingDecided> {
        cx.write(|tx| compose::no_decision(tx, &self.reason))?;
        Ok(NothingDecided { concept_id: NO_DECISION })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NothingDecided {
    concept_id: &'static str,
}

impl Output for NothingDecided {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([plain("Wrote "), name(self.concept_id)]);
    }
}
