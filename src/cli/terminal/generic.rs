//! A layout for any JSON: labels beside values, and tables for lists.

use serde_json::Value;

use super::page::{Page, Span, dim, plain, span, word};
use super::tone::{BAD, GOOD, NAME};
use super::value::{entries, is_place, items, label, line, time};
use super::warnings;

/// A list whose entries have more keys than this is shown entry by entry.
const MOST_COLUMNS: usize = 6;

pub fn result(page: &mut Page, result: &Value) {
    if result.as_array().or(result["items"].as_array()).is_some_and(Vec::is_empty) {
        return page.say([plain("There is none.")]);
    }
    match result["ok"].as_bool() {
        Some(true) => page.say([span(GOOD, "Done.")]),
        Some(false) => page.say([span(BAD, "Not passed.")]),
        None => {}
    }
    value(page, result, &["ok", "next_cursor"]);
}

/// Shows a value, leaving out the keys in `shown` and all that are empty.
pub fn value(page: &mut Page, value: &Value, shown: &[&str]) {
    match value {
        Value::Array(list) => self::list(page, list),
        Value::Object(_) => object(page, value, shown),
        Value::String(text) => page.verbatim(&plain(text)),
        scalar => page.say([plain(line(scalar))]),
    }
}

fn object(page: &mut Page, object: &Value, shown: &[&str]) {
    let rest = entries(object).filter(|(key, _)| !shown.contains(key) && *key != "warnings");
    let (flat, nested): (Vec<_>, Vec<_>) = rest.partition(|(_, value)| is_flat(value));
    page.facts(flat.into_iter().map(|(key, value)| (label(key), cell(key, value))));
    if !shown.contains(&"warnings") {
        warnings::write(page, &object["warnings"]);
    }
    for (key, nested) in nested {
        page.section(&label(key), |page| match (key, nested.as_str()) {
            ("diff", Some(text)) => diff(page, text),
            ("text", Some(text)) => page.verbatim(&plain(text)),
            (_, Some(text)) => page.say([plain(text)]),
            _ => value(page, nested, &[]),
        });
    }
}

fn list(page: &mut Page, list: &[Value]) {
    let mut columns: Vec<&str> = Vec::new();
    for (key, value) in list.iter().flat_map(entries) {
        if !columns.contains(&key) && !line(value).is_empty() {
            columns.push(key);
        }
    }
    let is_row = |item: &Value| item.is_object() && entries(item).all(|(_, value)| is_flat(value));
    if columns.len() <= MOST_COLUMNS && list.iter().all(is_row) {
        let header = columns.iter().map(|key| dim(label(key))).collect();
        let rows = list.iter().map(|item| columns.iter().map(|key| cell(key, &item[key])).collect());
        return page.table(std::iter::once(header).chain(rows).collect());
    }
    for item in list {
        value(page, item, &[]);
        page.gap();
    }
}

fn is_flat(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.trim().contains('\n'),
        Value::Array(_) => items(value).iter().all(|item| !item.is_object() && !item.is_array()),
        Value::Object(entries) => entries.is_empty() || is_place(value),
        _ => true,
    }
}

fn cell(key: &str, value: &Value) -> Span {
    match label(key).rsplit(' ').next().unwrap_or_default() {
        "id" | "ids" | "path" | "file" | "location" => span(NAME, line(value)),
        "at" => plain(time(value)),
        _ => word(line(value)),
    }
}

pub fn diff(page: &mut Page, diff: &str) {
    for line in diff.lines() {
        page.verbatim(&match line.as_bytes().first() {
            Some(b'+') => span(GOOD, line),
            Some(b'-') => span(BAD, line),
            _ => dim(line),
        });
    }
}
