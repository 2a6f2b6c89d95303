use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Paging, Spec};
use crate::knowledge::Knowledge;
use crate::knowledge::matches::SearchHit;
use crate::model::{Kind, Result};
use crate::render::Page;
use crate::search::{Filter, Query};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Searched {
    Record,
    Claim,
    Finding,
    Term,
    Disposition,
    Note,
}

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Words, an identifier or a question.
    #[serde(default)]
    text: String,
    /// Only this kind.
    kind: Option<Searched>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Search {
    type Output = Page<SearchHit>;

    const SPEC: Spec = Spec {
        tool: "search",
        verb: "search",
        group: Group::Ask,
        summary: "Search records and the survey together, pinned bases too, with snippets.",
        guidance: "Read a hit whole with kb_show.",
        example: "fieldbook search busy timeout",
        offer: Offer::Core,
        positionals: &["text..."],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Page<SearchHit>> {
        let (base, query) = (cx.base()?, Query::new(&self.text));
        let kind = self.kind.map(|kind| match kind {
            Searched::Record => Kind::Record,
            Searched::Claim => Kind::Claim,
            Searched::Finding => Kind::Finding,
            Searched::Term => Kind::Term,
            Searched::Disposition => Kind::Disposition,
            Searched::Note => Kind::Note,
        });
        let (pinned, skipped) = (cx.pinned_bases()?, self.paging.skip()?);
        let knowledge = Knowledge::with_pinned(&base, &pinned);
        let wanted = skipped.saturating_add(super::limit(cx, &self.paging));
        let (best, total) = knowledge.search(&query, Filter { kind, ..Filter::default() }, wanted)?;
        if best.first().is_some_and(|found| found.is_partial) {
            cx.note(super::ONLY_PARTIAL);
        }
        let hits = best.iter().skip(skipped).map(|found| knowledge.search_hit(&query, found));
        cx.page_from(&self.paging, total, hits)
    }
}
