use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::commands::{Command, Context, Group, Offer, Paging, Reply, Spec};
use crate::knowledge::Knowledge;
use crate::model::{Key, Kind, Result, survey};
use crate::records::lookup;
use crate::search::Filter;
use crate::search::{Query, opening, snippet};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Searched {
    Record,
    Claim,
    Finding,
    Term,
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
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "search",
        verb: "search",
        group: Group::Ask,
        summary: "Search records, claims, findings and terms together, with snippets.",
        guidance: "Read a hit whole with kb_show or get_survey.",
        example: "fieldbook search busy timeout",
        offer: Offer::Core,
        positionals: &["text..."],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let (base, query) = (cx.base()?, Query::new(&self.text));
        let kind = self.kind.map(|kind| match kind {
            Searched::Record => Kind::Record,
            Searched::Claim => Kind::Claim,
            Searched::Finding => Kind::Finding,
            Searched::Term => Kind::Term,
        });
        let hits = crate::search::find(base.store(), &query, Filter { kind, ..Filter::default() })?;
        super::note_if_partial(cx, &hits);
        let knowledge = Knowledge::new(&base);
        let keys = hits.page(self.paging.skip()?, super::limit(cx, &self.paging))?;
        let items = keys.iter().map(|key| match key.kind {
            Kind::Record => record_hit(&knowledge, &query, &key.id),
            _ => survey_hit(&knowledge, &query, key),
        });
        Reply::of(cx.page_from(&self.paging, hits.total(), items)?)
    }
}

fn record_hit(knowledge: &Knowledge, query: &Query, id: &str) -> Result<Value> {
    let record = lookup::record(knowledge.base.store(), id)?;
    let assessment = knowledge.assess(&record)?;
    // A decision's body starts by repeating its title, which the hit shows anyway.
    let body = record.body().replacen(&format!("\n\n{}\n", record.title().unwrap_or_default()), "\n", 1);
    Ok(json!({
        "kind": Kind::Record,
        "id": id,
        "title": record.title().map(opening),
        "snippet": snippet(query, &[record.description().unwrap_or_default(), &body]),
        "standing": assessment.standing,
        "warnings": assessment.warnings,
    }))
}

fn survey_hit(knowledge: &Knowledge, query: &Query, Key { kind, id }: &Key) -> Result<Value> {
    let entity = knowledge.base.store().entity(*kind, id)?.unwrap_or_default();
    let fields = &entity.fields;
    let (title, text, standing) = match kind {
        Kind::Claim => (
            fields.text("claim_key").filter(|key| key != id),
            "statement",
            survey::claim_state(fields).as_str(),
        ),
        Kind::Finding => (fields.text("symptom"), "root_cause", survey::finding_state(fields).as_str()),
        _ => (None, "gloss", "current"),
    };
    Ok(json!({
        "kind": kind,
        "id": id,
        "title": title.map(opening),
        "snippet": snippet(query, &[fields.str(text)]),
        "standing": standing,
        "warnings": knowledge.warnings(&knowledge.indexed_item(&Key::new(*kind, id))?)?,
    }))
}
