use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Spec};
use crate::knowledge::Knowledge;
use crate::knowledge::records::impact::Walk;
use crate::model::Result;
use crate::model::link::Rel;
use crate::render::impact::Impact;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetImpact {
    concept_id: String,
    #[schemars(range(min = 1))]
    depth: Option<usize>,
    #[serde(default)]
    rels: Vec<Rel>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for GetImpact {
    type Output = Impact;

    const SPEC: Spec = Spec {
        tool: "kb_impact",
        verb: "impact",
        summary: "List what depends on a record, and the code that it governs.",
        guidance: "Ask before superseding one.",
        example: "fieldbook impact constraint.one-writer --depth 2 --rels depends_on,constrains",
        positionals: &["conceptId"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Impact> {
        let base = cx.base()?;
        let knowledge = Knowledge::new(&base);
        let walk = Walk::new(&knowledge, &self.concept_id, &self.rels, self.depth)?;
        let page = cx.page_from(&self.paging, walk.total(), walk.impacted(self.paging.skip()?))?;
        Ok(Impact {
            root: self.concept_id,
            impacted: page.items,
            files: walk.files(),
            stopped: walk.stopped(),
            truncated: !walk.unexpanded.is_empty(),
            unexpanded: walk.unexpanded,
            total: page.total,
            next_cursor: page.next_cursor,
        })
    }
}
