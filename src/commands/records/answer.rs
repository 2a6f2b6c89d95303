use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::commands::{Command, Context, Reply, Spec};
use crate::model::Result;
use crate::records::change;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    concept_id: String,
    answer: String,
}

impl Command for Answer {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_answer",
        verb: "answer",
        summary: "Answer an open question, which resolves it.",
        example: "fieldbook answer open-question.cache-ceiling 64 MiB",
        positionals: &["conceptId", "answer..."],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| change::answer(tx, &self.concept_id, &self.answer))?;
        Ok(Reply::of_json(json!({"conceptId": self.concept_id})))
    }
}
