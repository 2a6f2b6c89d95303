use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::search::WithSimilar;
use crate::commands::{Command, Context, Offer, Spec, Stdin};
use crate::model::record::RecordType;
use crate::model::{Key, Result};
use crate::records::compose::{self, Written};
use crate::records::input::DecisionInput;

#[derive(Deserialize, JsonSchema)]
pub struct WriteDecision {
    input: DecisionInput,
}

impl Command for WriteDecision {
    type Output = WithSimilar<Written>;

    const SPEC: Spec = Spec {
        tool: "kb_write_decision",
        verb: "write-decision",
        summary: "Record a choice, why it was made, and the option that lost.",
        guidance: "Only where the diff would not explain it.",
        example: r#"echo '{"slug": "use-sqlite", "title": "Use SQLite", "why": "No server to run.", "alternative": "Postgres."}' | fieldbook write-decision"#,
        offer: Offer::Core,
        stdin: Stdin::Argument("input"),
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let input = self.input.into();
        cx.write(|tx| {
            let written = compose::write(tx, RecordType::Decision, &input)?;
            WithSimilar::new(tx, Key::record(&written.concept_id), written)
        })
    }
}
