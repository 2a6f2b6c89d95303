use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Paging, Spec};
use crate::knowledge::Knowledge;
use crate::knowledge::records::load;
use crate::knowledge::records::query::{self, FoundRecord};
use crate::model::{Kind, Result};
use crate::records::lookup;
use crate::render::List;
use crate::search::{self, Filter};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    /// Words or a question; none matches all.
    #[serde(default)]
    text: String,
    /// Only this type.
    #[serde(rename = "type")]
    type_name: Option<String>,
    #[serde(default)]
    tag: Vec<String>,
    /// Keep a superseded hit whose replacement is a hit.
    #[serde(default)]
    include_non_current: bool,
    /// A past revision.
    as_of: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Query {
    type Output = List<FoundRecord>;

    const SPEC: Spec = Spec {
        tool: "kb_query",
        verb: "query",
        group: Group::Ask,
        summary: "Find records by their wording, best first.",
        guidance: "Check each hit's standing: a rejected or superseded one is history. No hit does not \
                   mean that nothing was decided.",
        example: "fieldbook query why did we choose postgres",
        offer: Offer::Core,
        positionals: &["text..."],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<List<FoundRecord>> {
        let base = cx.base_as_of(self.as_of.as_deref())?;
        let (store, knowledge) = (base.store(), Knowledge::new(&base));
        let type_name = lookup::of_type(store, self.type_name.as_deref())?.type_name;
        let filter = Filter { kind: Some(Kind::Record), type_name, tags: &self.tag };
        let hits = search::find(store, &search::Query::new(&self.text), filter)?;
        if hits.are_partial() {
            cx.note(super::ONLY_PARTIAL);
        }

        let (skipped, limit) = (self.paging.skip()?, super::limit(cx, &self.paging));
        let wanted = skipped.saturating_add(limit);
        let (ids, total) = if cx.caller().queries.only_current && !self.include_non_current {
            query::without_replaced(store, &knowledge, &hits, wanted)?
        } else {
            (hits.page(0, wanted)?.into_iter().map(|key| key.id).collect(), hits.total())
        };
        let found = load::read_whole(&base, &knowledge, ids.iter().skip(skipped).take(limit))?;
        cx.page_from(&self.paging, total, found.into_iter().map(|whole| Ok(whole.into()))).map(List)
    }
}
