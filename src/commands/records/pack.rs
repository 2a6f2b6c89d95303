use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Form, Spec};
use crate::knowledge::records::load::DEFAULT_BUDGET;
use crate::knowledge::records::pack::{self, Bounds, DEFAULT_HOPS, DEFAULT_MAX_NODES};
use crate::model::Result;
use crate::render::Markdown;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pack {
    concept_id: String,
    /// Default 2.
    hops: Option<usize>,
    /// Default 20.
    #[schemars(range(min = 1))]
    max_nodes: Option<usize>,
    /// Default 25000.
    budget_tokens: Option<usize>,
}

impl Command for Pack {
    type Output = Markdown;

    const SPEC: Spec = Spec {
        tool: "kb_pack",
        verb: "pack",
        summary: "Give a record with its neighbours, naming any that were cut.",
        guidance: "Use it on an id from kb_catalog or kb_query.",
        example: "fieldbook pack decision.use-sqlite --hops 1",
        form: Form::Text,
        positionals: &["conceptId"],
        flags: &[("budgetTokens", "budget")],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Markdown> {
        let bounds = Bounds {
            hops: self.hops.unwrap_or(DEFAULT_HOPS),
            max_nodes: self.max_nodes.unwrap_or(DEFAULT_MAX_NODES),
            budget: self.budget_tokens.unwrap_or(DEFAULT_BUDGET),
        };
        pack::pack(&*cx.base()?, &self.concept_id, bounds).map(|pack| Markdown(pack.to_string()))
    }
}
