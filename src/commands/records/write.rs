use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::search::WithSimilar;
use crate::commands::{Command, Context, Offer, Spec, Stdin};
use crate::model::record::RecordType;
use crate::model::{Key, Result};
use crate::records::compose::{self, Written};
use crate::records::input::RecordInput;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Write {
    #[serde(rename = "type")]
    record_type: RecordType,
    input: RecordInput,
}

impl Command for Write {
    type Output = WithSimilar<Written>;

    const SPEC: Spec = Spec {
        tool: "kb_write",
        verb: "write",
        summary: "Record one thing that the code cannot tell a later reader.",
        guidance: "Query first, and supersede rather than contradict. A claim with no source is an assumption: set \
                   `assumption`, and never invent a source. Anchors let it warn when the code moves on.",
        example: r#"echo '{"slug": "wal-mode", "title": "The store runs in WAL mode", "why": "Readers must not block."}' | fieldbook write fact"#,
        offer: Offer::Core,
        positionals: &["type"],
        stdin: Stdin::Argument("input"),
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| {
            let written = compose::write(tx, self.record_type, &self.input)?;
            WithSimilar::new(tx, Key::record(&written.concept_id), written)
        })
    }
}
