//! The layout of an output that has none of its own: labels beside values, and tables for lists.
//!
//! It walks whatever the type serialises to, and knows only the keys that mean the same in every output.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::printer::{Printer, Span, dim, plain, span, word};
use super::style::{BAD, GOOD, NAME};
use super::value::{entries, is_place, items, label, line};
use super::{time, warnings};
use crate::model::Warning;

/// A list whose entries have more keys than this is shown entry by entry.
const MOST_COLUMNS: usize = 6;

/// Lays out the fields of any output.
pub fn write(out: &mut Printer, output: &impl Serialize) {
    let json = serde_json::to_value(output).unwrap_or_default();
    result(out, &json);
    out.more(json["next_cursor"].as_str());
}

fn result(out: &mut Printer, result: &Value) {
    if result.as_array().or(result["items"].as_array()).is_some_and(Vec::is_empty) {
        return out.paragraph([plain("There is none.")]);
    }
    match result["ok"].as_bool() {
        Some(true) => out.paragraph([span(GOOD, "Done.")]),
        Some(false) => out.paragraph([span(BAD, "Not passed.")]),
        None => {}
    }
    value(out, result, &["ok", "next_cursor"]);
}

/// Shows a value, leaving out the keys in `shown` and all that are empty.
pub fn value(out: &mut Printer, value: &Value, shown: &[&str]) {
    match value {
        Value::Array(list) => self::list(out, list),
        Value::Object(_) => object(out, value, shown),
        Value::String(text) => out.verbatim(&plain(text)),
        scalar => out.paragraph([plain(line(scalar))]),
    }
}

fn object(out: &mut Printer, object: &Value, shown: &[&str]) {
    let rest = entries(object).filter(|(key, _)| !shown.contains(key) && *key != "warnings");
    let (flat, nested): (Vec<_>, Vec<_>) = rest.partition(|(_, value)| is_flat(value));
    out.labelled(flat.into_iter().map(|(key, value)| (label(key), cell(key, value))));
    warnings::write(out, &Vec::<Warning>::deserialize(&object["warnings"]).unwrap_or_default());
    for (key, nested) in nested {
        out.section(&label(key), |out| match (key, nested.as_str()) {
            ("diff", Some(text)) => diff(out, text),
            ("text", Some(text)) => out.verbatim(&plain(text)),
            (_, Some(text)) => out.paragraph([plain(text)]),
            _ => value(out, nested, &[]),
        });
    }
}

fn list(out: &mut Printer, list: &[Value]) {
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
        return out.table(std::iter::once(header).chain(rows).collect());
    }
    for item in list {
        value(out, item, &[]);
        out.gap();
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
        "at" => plain(time(&line(value))),
        _ => word(line(value)),
    }
}

pub fn diff(out: &mut Printer, diff: &str) {
    for line in diff.lines() {
        out.verbatim(&match line.as_bytes().first() {
            Some(b'+') => span(GOOD, line),
            Some(b'-') => span(BAD, line),
            _ => dim(line),
        });
    }
}
