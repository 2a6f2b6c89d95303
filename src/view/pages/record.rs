//! One record.

use serde_json::json;

use super::notices::{self, Notice};
use super::{Page, amendments, capitalised, checks, counted, dependencies, history, lists};
use crate::code::AnchorDrift;
use crate::model::paths::{PathPattern, fixed_part};
use crate::model::record::{FileState, Record, RecordType, Stamp, Status};
use crate::model::{Item, Key, Result};
use crate::render::terminal::actor;
use crate::view::badges::{Badge, Tone};
use crate::view::code_view::{CodeView, Extent};
use crate::view::content::Content;
use crate::view::rows::Link;
use crate::view::{graph, markdown, templates};

pub fn page(content: &Content, item: &Item, record: &Record) -> Result<Page> {
    let row = content.heading_row(item)?.badge(Some(Badge::plain(record.type_name())));
    let links = content.knowledge.links(&record.id)?;
    let rows = |ids: &[String]| content.mixed_rows(ids.iter().map(Key::record));
    let graph = graph::draw(content, &record.id)?;
    let mut related = Vec::new();
    if graph.as_ref().is_some_and(|graph| graph.omitted > 0) {
        related = vec![
            ("Replaced by", rows(&links.replaced_by)?),
            ("Replaces", rows(&links.replaces)?),
            ("Links to", rows(&links.links_to)?),
            ("Linked from", rows(&links.linked_from)?),
        ];
    }
    let tag = |tag: &str| Link { title: tag.to_owned(), href: Some(lists::filtered("records", "tag", tag)) };
    let source = |[title, resource]: [&str; 2]| json!({"title": title, "resource": resource, "is_web": markdown::is_web_address(resource)});
    let verification = |Stamp { at, by, note }| json!({"at": at, "by": by, "text": note, "badges": [Badge::new("verified", Tone::Good, "")]});
    let anchors = content.base.workspace().anchor_drifts(record);
    let is_news = |description: &&str| !record.body().contains(description) && *description != item.title();
    let events = content.knowledge.events(&item.key())?;
    let last_status =
        events.iter().rfind(|event| event.operation.status_after().is_some() || event.new_state.is_some());
    let reason =
        last_status.filter(|event| event.restored_from.is_none()).and_then(|event| event.note.as_deref());
    let wrote =
        |by: &str| events.iter().find(|event| event.by == by).and_then(|event| event.on_behalf_of.as_deref());
    let mut notices = Vec::from_iter(status_notice(record, reason));
    notices.extend(notices::of(content, item, &row)?.into_iter().chain(working_copy(record)));
    let data = json!({
        "title": row.link.title,
        "intro": record.description().filter(is_news),
        "notices": notices,
        "item": row,
        "body": body(content, item, record)?,
        "graph": graph,
        "related": related,
        "typed_links": dependencies::links(content, &record.id)?,
        "impact": dependencies::impact(content, &record.id)?,
        "anchors": anchors.iter().map(|it| anchor(content, it)).collect::<Result<Vec<_>>>()?,
        "checks": checks::of(content, item),
        "amendments": amendments::of(content, item)?,
        "how_to_verify": record.how_to_verify(),
        "verifications": record.verified().iter().map(Stamp::read).map(verification).collect::<Vec<_>>(),
        "facts": [
            ("Status", Some(record.status().as_str())),
            ("Because", reason),
            ("Written", record.generated_at().map(templates::day).as_deref()),
            ("By", record.generated_by().map(|by| actor(by, wrote(by))).as_deref()),
            ("Verified", Some(if record.verified().is_empty() { "Not yet" } else { "Yes" })),
            ("Stale after", record.stale_after()),
            ("Materiality", record.materiality().map(|word| word.as_str())),
            ("Confidence", record.confidence().map(|word| word.as_str())),
            ("Owner", record.owner()),
            ("Resource", record.resource()),
            ("Basis", record.is_assumption().then_some("An assumption, with no source")),
        ],
        "tags": record.tags().into_iter().map(tag).collect::<Vec<_>>(),
        "sources": record.sources().map(source).collect::<Vec<_>>(),
        "history": history::timeline(content, &events),
    });
    Ok(Page::new("record.html", "records", data))
}

fn body(content: &Content, item: &Item, record: &Record) -> Result<String> {
    let targets = content.knowledge.link_targets(record)?;
    let page_of = |destination: &str| {
        Some(format!("../{}", content.link(&Key::record(targets.find(destination)?)).href?))
    };
    Ok(markdown::render(&markdown::without_title(record.body(), item.title()), 2, &page_of))
}

fn anchor(content: &Content, anchor: &AnchorDrift) -> Result<CodeView> {
    if content.base.workspace().is_scope(&anchor.anchor) {
        return scope(content, anchor);
    }
    let path = anchor.drift.location.as_ref().map_or(&anchor.anchor.file, |now| &now.file_path);
    let place = Link { title: anchor.anchor.label(), href: content.named_path_href(path)? };
    let Some(cited) = &anchor.baseline else {
        let mut view = CodeView::bare(place, anchor.drift.reason.as_deref().map(capitalised));
        view.badges.extend(anchor.is_telling().then(|| anchor.drift.state.into()));
        return Ok(view);
    };
    let mut view = match cited.line_range {
        None if anchor.drift.state.is_fresh() => CodeView::bare(place.clone(), None),
        _ => content.code_view(cited, &anchor.drift, Extent::BRIEF),
    };
    (view.place, view.badges) = (place, vec![anchor.drift.state.into()]);
    Ok(view)
}

/// An anchor that says where the record applies. It leads to the file or folder that holds all that it covers.
fn scope(content: &Content, AnchorDrift { anchor, drift, .. }: &AnchorDrift) -> Result<CodeView> {
    let href = content.named_path_href(&anchor.file)?.or(content.named_path_href(&fixed_part(&anchor.file))?);
    let place = Link { title: anchor.label(), href };
    if !drift.state.is_fresh() {
        let mut view = CodeView::bare(place, drift.reason.clone());
        view.badges.push(drift.state.into());
        return Ok(view);
    }
    let paths = content.paths()?;
    let covered = PathPattern::new(&anchor.file)
        .map_or(1, |pattern| paths.iter().filter(|it| pattern.covers(it)).count());
    let remark = format!("It applies to {}. An edit there is no drift.", counted(covered, "file"));
    Ok(CodeView::bare(place, Some(remark)))
}

/// What the record waits for, or why it was turned down.
fn status_notice(record: &Record, reason: Option<&str>) -> Option<Notice> {
    let id = record.id.as_str();
    let undecided = |title| {
        Notice::new(Tone::Info, title, "It does not speak for the project until it is accepted.")
            .offering_status(id, Status::Accepted)
            .offering_status(id, Status::Rejected)
    };
    match record.status() {
        Status::Proposed => Some(undecided("Proposed.")),
        Status::Draft => Some(undecided("A draft.")),
        Status::Rejected => {
            Some(Notice::new(Tone::Muted, "Rejected.", reason.unwrap_or("No reason is recorded.")))
        }
        Status::Open if record.type_name() == RecordType::OpenQuestion.as_str() => Some(
            Notice::new(Tone::Info, "Open.", "Someone still has to answer it.")
                .offering("kb_answer", &json!({"conceptId": id, "answer": "<the answer>"})),
        ),
        _ => None,
    }
}

fn working_copy(record: &Record) -> Option<Notice> {
    let text = "This is its file as it stands; `fieldbook sync` records it.";
    (record.file_state == FileState::Working).then(|| Notice::new(Tone::Info, "Not in the log yet.", text))
}
