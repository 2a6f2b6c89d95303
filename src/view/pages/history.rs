//! The log, and the history of one entity.

use serde_json::{Value, json};

use super::{Page, counted};
use crate::format::log::Entry;
use crate::model::{Kind, Result, Step, time};
use crate::view::content::Content;
use crate::view::route::Collection;
use crate::view::rows::Link;

const PAGE_LENGTH: usize = 200;
/// An entity's own page shows this many of its newest events.
const STEPS_SHOWN: usize = 25;

pub fn pages(content: &Content) -> Result<usize> {
    Ok(content.log()?.len().div_ceil(PAGE_LENGTH))
}

pub fn page(content: &Content, number: usize) -> Result<Page> {
    let (log, pages) = (content.log()?, pages(content)?);
    let shown = log.chunks(PAGE_LENGTH).nth(number.saturating_sub(1)).unwrap_or_default();
    let entries: Vec<Value> = shown.iter().map(|it| entry(content, it)).collect();
    let day = |entry: &Value| entry["at"].as_str().and_then(|at| at.get(..10)).map(str::to_owned);
    let href = |number: usize| {
        if number == 1 { "history.html".into() } else { Collection::History.href(&number.to_string()) }
    };
    let data = json!({
        "title": "History",
        "intro": format!("{}, newest first. Times are in UTC.", counted(log.len(), "event")),
        "days": entries.chunk_by(|a, b| day(a) == day(b)).collect::<Vec<_>>(),
        "page": number,
        "pages": pages,
        "newer": (number > 1).then(|| href(number - 1)),
        "older": (number < pages).then(|| href(number + 1)),
    });
    Ok(Page::new("history.html", "history", data))
}

pub fn entry(content: &Content, entry: &Entry) -> Value {
    let (kind, subject) = subject(content, &entry.concept_id, Kind::Record);
    let target = entry.target.as_ref().map(|target| self::subject(content, target, kind).1);
    let at = time::parse(&entry.at).map(time::format);
    json!({"at": at, "by": entry.by, "action": action(&entry.operation), "subject": subject, "target": target})
}

/// What a `conceptId` names: `<kind>:<id>`, or the bare id of something of the `usual` kind.
fn subject(content: &Content, name: &str, usual: Kind) -> (Kind, Link) {
    let named = name.split_once(':').and_then(|(kind, id)| Some((Kind::parse(kind)?, id)));
    let (kind, id) = named.filter(|_| !content.records.contains_key(name)).unwrap_or((usual, name));
    (kind, content.link(kind, id))
}

/// Newest first.
pub fn of(content: &Content, kind: Kind, id: &str) -> Result<Vec<Value>> {
    let history = content.store.history(kind, id)?;
    let newest = history.steps().iter().rev().take(STEPS_SHOWN);
    let described = |step: &Step| match step.change.set.text("status").or(step.change.set.text("state")) {
        Some(now) if kind != Kind::Record && !step.change.create => {
            format!("{} → {now}", action(&step.operation))
        }
        _ => action(&step.operation),
    };
    Ok(newest.map(|it| json!({"at": it.at, "by": it.by, "action": described(it), "note": it.note})).collect())
}

/// An operation's name as words.
fn action(operation: &str) -> String {
    let words =
        operation.replace("status:", "mark as ").replace("upsert", "describe").replace(['_', ':'], " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
