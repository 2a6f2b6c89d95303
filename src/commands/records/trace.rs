use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Spec};
use crate::knowledge::Knowledge;
use crate::knowledge::records::trace::{self, DEFAULT_DEPTH, TracedRecord};
use crate::model::Result;
use crate::records::edges::Edge;
use crate::render::List;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    concept_id: String,
    #[serde(default)]
    edges: Vec<Edge>,
    /// Default 3.
    depth: Option<usize>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Trace {
    type Output = List<TracedRecord>;

    const SPEC: Spec = Spec {
        tool: "kb_trace",
        verb: "trace",
        summary: "Tell how a position came about, oldest first, with what was rejected or replaced.",
        example: "fieldbook trace decision.use-sqlite supersession",
        positionals: &["conceptId", "edges..."],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<List<TracedRecord>> {
        let base = cx.base()?;
        let (store, knowledge) = (base.store(), Knowledge::new(&base));
        let reached =
            trace::trace(store, &self.concept_id, &self.edges, self.depth.unwrap_or(DEFAULT_DEPTH))?;
        cx.page(&self.paging, reached, |one| TracedRecord::read(store, &knowledge, one)).map(List)
    }
}
