use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Spec};
use crate::model::Result;
use crate::records::change;
use crate::records::supersession::Consequences;
use crate::render::Output;
use crate::render::terminal::{Printer, name, plain, record_writes, word};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    concept_id: String,
    answer: String,
}

impl Command for Answer {
    type Output = Answered;

    const SPEC: Spec = Spec {
        tool: "kb_answer",
        verb: "answer",
        summary: "Answer an open question, which resolves it.",
        example: "fieldbook answer open-question.cache-ceiling 64 MiB",
        positionals: &["conceptId", "answer..."],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Answered> {
        let consequences = cx.write(|tx| change::answer(tx, &self.concept_id, &self.answer))?;
        Ok(Answered { concept_id: self.concept_id, consequences })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answered {
    concept_id: String,
    #[serde(flatten)]
    consequences: Consequences,
}

impl Output for Answered {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([name(&self.concept_id), plain(" is now "), word("resolved")]);
        record_writes::consequences(out, &self.consequences);
    }
}
