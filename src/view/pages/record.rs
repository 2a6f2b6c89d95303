//! One record.

use serde_json::{Value, json};

use super::notices::{self, Notice};
use super::{Page, history, lists};
use crate::code::AnchorDrift;
use crate::format::links::linked_id;
use crate::model::record::{FileState, Record};
use crate::model::{Key, Kind, Result};
use crate::view::badges::{Badge, Tone};
use crate::view::code_view::{CodeView, Extent};
use crate::view::content::Content;
use crate::view::rows::{Link, Row};
use crate::view::{graph, markdown, templates};

pub fn page(content: &Content, record: &Record) -> Result<Page> {
    let (id, fields) = (record.id.as_str(), &record.fields);
    let item = content.record_item(record).badge(Some(Badge::plain(record.type_name())));
    let page_of =
        |link: &str| Some(format!("../{}", content.link(Kind::Record, &linked_id(id, link)?).href?));
    let relations = content.relations();
    let items = |ids: &mut dyn Iterator<Item = &str>| {
        ids.map(|id| content.item(&Key::record(id))).collect::<Vec<_>>()
    };
    let drawing = graph::draw(content, id);
    let is_cut = drawing.as_ref().is_some_and(|drawing| drawing.omitted > 0);
    let related = is_cut.then(|| {
        [
            ("Replaced by", items(&mut relations.replacements.from(id))),
            ("Replaces", items(&mut relations.replacements.to(id))),
            ("Links to", items(&mut relations.links.from(id))),
            ("Linked from", items(&mut relations.links.to(id))),
        ]
    });
    let tag = |tag: &str| Link { title: tag.to_owned(), href: Some(lists::filtered("records", "tag", tag)) };
    let source = |source: &Value| {
        let resource = source["resource"].as_str().unwrap_or_default();
        json!({"title": source["title"].as_str(), "resource": resource, "is_web": markdown::is_web_address(resource)})
    };
    let verification = |it: &Value| {
        let [at, by, text] = ["at", "by", "note"].map(|key| it[key].as_str());
        json!({"at": at, "by": by, "text": text, "badges": [Badge::new("verified", Tone::Good, "")]})
    };
    let verified = if record.verified().is_empty() { "Not yet" } else { "Yes" };
    let data = json!({
        "title": item.link.title,
        "intro": record.description().filter(|description| !record.body().contains(description) && Some(*description) != record.title()),
        "notices": notices(content, record, &item),
        "item": item,
        "body": markdown::render(&markdown::without_title(record.body(), &item.link.title), 2, &page_of),
        "graph": drawing,
        "related": related,
        "anchors": content.anchors(record).iter().map(|it| anchor(content, it)).collect::<Result<Vec<_>>>()?,
        "checks": fields.texts("strauss_verify"),
        "verifications": record.verified().iter().map(verification).collect::<Vec<_>>(),
        "facts": [
            ("Status", Some(record.status().as_str())),
            ("Written", record.generated_at().map(templates::day).as_deref()),
            ("By", record.generated_by()),
            ("Verified", Some(verified)),
            ("Stale after", record.stale_after()),
            ("Materiality", fields.text("strauss_materiality")),
            ("Confidence", fields.text("strauss_confidence")),
            ("Owner", fields.text("strauss_owner")),
            ("Resource", fields.text("resource")),
            ("Basis", fields.flag(crate::model::record::ASSUMPTION).then_some("An assumption, with no source")),
        ],
        "tags": record.tags().into_iter().map(tag).collect::<Vec<_>>(),
        "sources": fields.list("sources").iter().map(source).collect::<Vec<_>>(),
        "history": history::of(content, Kind::Record, id)?,
    });
    Ok(Page::new("record.html", "records", data))
}

fn anchor(content: &Content, anchor: &AnchorDrift) -> Result<CodeView> {
    let path = anchor.drift.location.as_ref().map_or(&anchor.anchor.file, |now| &now.file_path);
    let place = Link { title: anchor.anchor.label(), href: content.tree()?.href(path) };
    let Some(cited) = &anchor.baseline else {
        if anchor.is_telling() {
            let mut code_view = CodeView::bare(place, anchor.drift.reason.clone());
            code_view.badges.push(anchor.drift.state.into());
            return Ok(code_view);
        }
        let is_folder = content.tree()?.folders.contains_key(path.trim_end_matches('/'));
        let remark = "Changes here are not watched yet. `fieldbook verify` or `reanchor` starts that.";
        return Ok(CodeView::bare(place, (!is_folder).then(|| remark.to_owned())));
    };
    let mut code_view = match cited.line_range {
        None if anchor.drift.state.is_fresh() => CodeView::bare(place.clone(), None),
        _ => content.code_view(cited, &anchor.drift, Extent::BRIEF),
    };
    (code_view.place, code_view.badges) = (place, vec![anchor.drift.state.into()]);
    Ok(code_view)
}

fn notices(content: &Content, record: &Record, item: &Row) -> Vec<Notice> {
    let mut all = notices::of(&Key::record(&record.id), item, &record.sides);
    if let Some(chain) = content.chains.get(&record.id) {
        let advice =
            if chain.heads.is_empty() { "No replacement stands in its place." } else { "Read instead:" };
        let heads = chain.heads.iter().map(|id| content.link(Kind::Record, id));
        all.push(Notice::new(Tone::Info, "Superseded.", advice).linking(heads));
        all.extend(chain.faults.iter().map(|fault| Notice::new(Tone::Warn, "Broken chain.", fault)));
    }
    all.extend(match record.file_state {
        FileState::Clean => None,
        FileState::Working => Some(Notice::new(
            Tone::Info,
            "Not in the log yet.",
            "This is its file as it stands; `fieldbook sync` records it.",
        )),
        state => {
            let text = format!(
                "Its file is {}, so the log's version is shown; `fieldbook sync` mends it.",
                state.as_str()
            );
            Some(Notice::new(Tone::Warn, "File passed over.", text))
        }
    });
    all
}
