//! The log, and the history of one item.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Page, capitalised, counted};
use crate::format::log::Entry;
use crate::knowledge::history::ItemEvent;
use crate::model::{Key, Kind, Operation, Result, time};
use crate::view::content::Content;
use crate::view::route::Collection;
use crate::view::rows::{Link, type_name};

const PAGE_LENGTH: usize = 200;
/// An item's own page shows this many of its newest events.
const EVENTS_SHOWN: usize = 25;

#[derive(Serialize)]
pub struct LogRow {
    at: String,
    by: String,
    action: String,
    /// The subject's type, if this checkout has the subject.
    type_name: Option<String>,
    subject: Link,
    target: Option<Link>,
    supersedes: Vec<Link>,
}

pub fn pages(content: &Content) -> Result<usize> {
    Ok(content.log()?.len().div_ceil(PAGE_LENGTH))
}

pub fn page(content: &Content, number: usize) -> Result<Page> {
    let (log, pages) = (content.log()?, pages(content)?);
    let shown = log.chunks(PAGE_LENGTH).nth(number.saturating_sub(1)).unwrap_or_default();
    let rows = shown.iter().map(|entry| log_row(content, entry)).collect::<Result<Vec<_>>>()?;
    let href = |number: usize| {
        if number == 1 { "history.html".into() } else { Collection::History.href(&number.to_string()) }
    };
    let data = json!({
        "title": "History",
        "intro": format!("{}, newest first. Times are in UTC.", counted(log.len(), "event")),
        "days": rows.chunk_by(|a, b| a.at.get(..10) == b.at.get(..10)).collect::<Vec<_>>(),
        "page": number,
        "pages": pages,
        "newer": (number > 1).then(|| href(number - 1)),
        "older": (number < pages).then(|| href(number + 1)),
    });
    Ok(Page::new("history.html", "history", data))
}

pub fn log_row(content: &Content, entry: &Entry) -> Result<LogRow> {
    let subject = named(content, &entry.concept_id, Kind::Record);
    let supersedes = match subject.kind {
        Kind::Record => content.knowledge.superseded_at(&subject.id, &entry.at)?,
        _ => Vec::new(),
    };
    Ok(LogRow {
        at: time::parse(&entry.at).map(time::format).unwrap_or_default(),
        by: entry.by.clone(),
        action: action(&entry.operation.as_str().into()),
        type_name: content.item(&subject).map(|item| type_name(item).to_owned()),
        subject: content.link(&subject),
        target: entry.target.as_ref().map(|target| content.link(&named(content, target, subject.kind))),
        supersedes: supersedes.iter().map(|older| content.link(older)).collect(),
    })
}

/// What a log line names: `<kind>:<id>`, or the bare id of something of the `usual` kind.
fn named(content: &Content, name: &str, usual: Kind) -> Key {
    let key = name.split_once(':').and_then(|(kind, id)| Some(Key::new(Kind::parse(kind)?, id)));
    key.filter(|_| content.item(&Key::record(name)).is_none()).unwrap_or_else(|| Key::new(usual, name))
}

/// Newest first.
pub fn of(content: &Content, key: &Key) -> Result<Vec<Value>> {
    let shown = |event: &ItemEvent| {
        let action = match (&event.superseded_by, event.new_state) {
            (Some(_), _) => "Superseded by".to_owned(),
            (None, Some(state)) if event.operation.status_after().is_none() => {
                format!("{} → {}", action(&event.operation), state.as_str())
            }
            _ => action(&event.operation),
        };
        let successor = event.superseded_by.as_ref().map(|key| content.link(key));
        json!({"at": event.at, "by": event.by, "action": action, "successor": successor, "note": event.note})
    };
    Ok(content.knowledge.events(key)?.iter().rev().take(EVENTS_SHOWN).map(shown).collect())
}

/// An operation's name as words.
fn action(operation: &Operation) -> String {
    let name = operation.as_str().replace("status:", "mark as ").replace("upsert", "describe");
    capitalised(&name.replace(['_', ':'], " "))
}
