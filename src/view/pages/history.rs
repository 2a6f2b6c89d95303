//! The log, and the history of one item.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Page, capitalised, counted};
use crate::commands::command_line;
use crate::format::log::LogEntry;
use crate::knowledge::history::ItemEvent;
use crate::model::{Item, Key, Kind, Operation, Result, time};
use crate::render::terminal::actor;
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
    /// What stands again, because the subject was rejected.
    restores: Vec<Link>,
    /// Why a record was given its status, or why an item was edited or reanchored.
    reason: Option<String>,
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
        "command": (number == 1 && !log.is_empty()).then(|| agents_decisions(content)),
        "review_command": command_line("review", &json!({"range": "<main>...HEAD", "fail_on": "weakened"})),
        "page": number,
        "pages": pages,
        "newer": (number > 1).then(|| href(number - 1)),
        "older": (number < pages).then(|| href(number + 1)),
    });
    Ok(Page::new("history.html", "history", data))
}

/// The command that lists what agents decided this month.
fn agents_decisions(content: &Content) -> String {
    let month = content.base.now().strftime("%Y-%m").to_string();
    command_line("kb_log", &json!({"since": month, "by": "agent", "type": "decision"}))
}

pub fn log_row(content: &Content, entry: &LogEntry) -> Result<LogRow> {
    let subject = named(content, &entry.concept_id, Kind::Record);
    let (supersedes, restores) = match content.item(&subject) {
        Some(Item::Record(record)) => content.knowledge.superseded_and_restored(record, &entry.at)?,
        _ => Default::default(),
    };
    let operation = Operation::from(entry.operation.as_str());
    let has_reason =
        operation.status_after().is_some() || matches!(operation, Operation::Edit | Operation::Reanchor);
    let events = if has_reason { content.knowledge.events(&subject)? } else { Vec::new() };
    Ok(LogRow {
        reason: events
            .into_iter()
            .find(|it| it.at == entry.at && it.operation == operation)
            .and_then(|it| it.note),
        at: time::parse(&entry.at).map(time::format).unwrap_or_default(),
        by: actor(&entry.by, entry.on_behalf_of.as_deref()),
        action: action(&operation),
        type_name: content.item(&subject).map(|item| type_name(item).to_owned()),
        subject: content.link(&subject),
        target: entry.target.as_ref().map(|target| content.link(&named(content, target, subject.kind))),
        supersedes: supersedes.iter().map(|older| content.link(older)).collect(),
        restores: restores.iter().map(|older| content.link(older)).collect(),
    })
}

/// What a log line names: `<kind>:<id>`, or the bare id of something of the `usual` kind.
fn named(content: &Content, name: &str, usual: Kind) -> Key {
    let key = Key::parse(name).filter(|_| content.item(&Key::record(name)).is_none());
    key.unwrap_or_else(|| Key::new(usual, name))
}

pub fn of(content: &Content, key: &Key) -> Result<Vec<Value>> {
    Ok(timeline(content, &content.knowledge.events(key)?))
}

/// Newest first.
pub fn timeline(content: &Content, events: &[ItemEvent]) -> Vec<Value> {
    let shown = |event: &ItemEvent| {
        let (action, other) = match (&event.superseded_by, &event.restored_from, event.new_state) {
            (Some(newer), ..) => ("Superseded by".to_owned(), Some(newer)),
            (_, Some(newer), _) => ("No longer superseded by".to_owned(), Some(newer)),
            (.., Some(state)) if event.operation.status_after().is_none() => {
                (format!("{} → {}", action(&event.operation), state.as_str()), None)
            }
            _ => (action(&event.operation), None),
        };
        let (by, other) =
            (actor(&event.by, event.on_behalf_of.as_deref()), other.map(|key| content.link(key)));
        json!({"at": event.at, "by": by, "action": action, "other": other, "note": event.note})
    };
    events.iter().rev().take(EVENTS_SHOWN).map(shown).collect()
}

/// An operation's name as words.
fn action(operation: &Operation) -> String {
    let name = operation.as_str().replace("status:", "mark as ").replace("upsert", "describe");
    capitalised(&name.replace(['_', ':'], " "))
}
