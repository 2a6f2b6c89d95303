use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Offer, Spec};
use crate::knowledge::records::show::{self, ShownRecord};
use crate::model::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Show {
    concept_id: String,
}

impl Command for Show {
    type Output = ShownRecord;

    const SPEC: Spec = Spec {
        tool: "kb_show",
        verb: "show",
        summary: "Give one record with its standing, links and history.",
        example: "fieldbook show decision.use-sqlite",
        offer: Offer::Core,
        positionals: &["conceptId"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<ShownRecord> {
        let most = cx.budget().shortens_lists.then_some(MCP_LIST_ITEMS);
        show::show(&*cx.base()?, &self.concept_id, most)
    }
}

/// Bounds the history and the incoming links in a reply over MCP.
const MCP_LIST_ITEMS: usize = 50;
