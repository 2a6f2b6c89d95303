use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Offer, Spec};
use crate::knowledge::Knowledge;
use crate::knowledge::by_id::Shown;
use crate::model::Result;
use crate::records::lookup;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Show {
    concept_id: String,
}

impl Command for Show {
    type Output = Shown;

    const SPEC: Spec = Spec {
        tool: "kb_show",
        verb: "show",
        summary: "Give one record, or any hit of search, with its standing and history.",
        example: "fieldbook show decision.use-sqlite",
        offer: Offer::Core,
        positionals: &["conceptId"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Shown> {
        let most = cx.budget().shortens_lists.then_some(MCP_LIST_ITEMS);
        let (base, id) = (cx.base()?, &self.concept_id);
        // The pinned bases are opened only if they are needed.
        if let Some(shown) = Knowledge::new(&base).show(id, most)? {
            return Ok(shown);
        }
        match Knowledge::with_pinned(&base, &cx.pinned_bases()?).show(id, most)? {
            Some(shown) => Ok(shown),
            None => Err(lookup::not_found(base.store(), id)?),
        }
    }
}

/// Bounds the history and the incoming links in a reply over MCP.
const MCP_LIST_ITEMS: usize = 50;
