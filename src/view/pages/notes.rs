//! Field notes, contradictions and carried findings.

use serde_json::{Value, json};

use super::{Page, notices};
use crate::model::entities::SurveyEntity;
use crate::model::{Item, Kind, Result};
use crate::view::content::Content;
use crate::view::route::anchor;
use crate::view::rows::Link;

pub const KINDS: [Kind; 3] = [Kind::Contradiction, Kind::Carried, Kind::Note];
const TITLES: [&str; 3] = ["Contradictions", "Carried findings", "Field notes"];

pub fn page(content: &Content) -> Result<Page> {
    let mut groups = Vec::new();
    for (title, kind) in TITLES.into_iter().zip(KINDS) {
        let mut items: Vec<&Item> = content.all(kind).collect();
        items.sort_by_key(|item| !item.is_live());
        groups.push((title, items.into_iter().map(|item| card(content, item)).collect::<Result<Vec<_>>>()?));
    }
    let intro = "Leads that are not yet findings, statements that disagree, and findings brought over from an earlier survey.";
    Ok(Page::new("notes.html", "notes", json!({"title": "Notes", "intro": intro, "groups": groups})))
}

fn card(content: &Content, item: &Item) -> Result<Value> {
    let Item::Survey(entity, _) = item else { return Ok(Value::Null) };
    let mut place = None;
    let (linked, mut facts) = match entity {
        SurveyEntity::Contradiction(it) => (
            it.parties().to_vec(),
            vec![
                ("Resolution", it.resolution.map(|word| word.as_str())),
                ("Because", it.rationale.as_deref()),
            ],
        ),
        SurveyEntity::Carried(it) => (
            it.successor_id.iter().map(|id| id.key()).collect(),
            vec![
                ("Root cause", item.description()),
                ("Carried because", it.reason.as_deref()),
                ("Outcome", it.rationale.as_deref()),
            ],
        ),
        SurveyEntity::Note(it) => {
            let href = it.file_path().map_or(Ok(None), |path| content.named_path_href(path))?;
            place = it.location.clone().map(|title| Link { title, href });
            (Vec::new(), vec![("Follow-up", it.follow_up.as_deref())])
        }
        _ => Default::default(),
    };
    facts.retain(|(_, text)| text.is_some());
    let row = content.row(item)?;
    Ok(json!({
        "anchor": anchor(item.kind(), item.id()),
        "notices": notices::of(content, item, &row)?,
        "item": row,
        "text": item.title(),
        "links": content.mixed_rows(linked)?,
        "place": place,
        "facts": facts,
        "evidence": content.citations(entity.listed_evidence())?,
    }))
}
