//! Notices an argument that a host folded into the text of another.
//!
//! Some models write a call's arguments as tags. If one is closed wrongly, the host passes the markup and the
//! arguments after it as part of its text: `A guard covers it.</root_cause><parameter name="status">ruled-out`.
//! Running that call would store the markup and use a default where a value was given.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::commands::Definition;
use crate::format::json;
use crate::model::{Error, Result};

/// An opening or a closing tag.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<(/)?(?:\w+:)?(\w+)(?:\s+name\s*=\s*["']?([\w.-]+)["']?)?\s*>"#).expect("a valid pattern")
});

/// The tags that hold an argument and a whole call.
const PARAMETER: &str = "parameter";
const CALL_TAGS: [&str; 3] = [PARAMETER, "invoke", "function_calls"];

/// Refuses a call in which some text holds the markup of a call.
pub fn check(definition: &Definition, arguments: &Value) -> Result<()> {
    if !has_tag(arguments) {
        return Ok(());
    }
    let arguments = &with_json_read(arguments);
    let (mut texts, mut given) = (Vec::new(), HashSet::new());
    gather(arguments, "", &mut texts, &mut given);
    let (schema, mut missing) = (Value::from(definition.input_schema()), HashSet::new());
    declared(&schema, &mut missing);
    missing.retain(|name| !given.contains(name));
    let refusal = |(key, text): (&str, &str)| {
        let message = match find(key, text, &missing)? {
            Leak::Argument(name) => format!("the argument `{name}` arrived inside the text of `{key}`"),
            Leak::Markup(tag) => {
                format!("the text of `{key}` ends with `</{tag}>`, the markup of a tool call")
            }
        };
        let hint = "Nothing was run. Repeat the call with each argument by itself, and no tags around it. \
                    To quote such a tag, put it in backticks.";
        Some(Error::invalid(message, hint))
    };
    Error::gather(texts.into_iter().filter_map(refusal).collect())
}

fn has_tag(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("</") || text.contains(PARAMETER) && text.contains('<'),
        Value::Array(items) => items.iter().any(has_tag),
        Value::Object(fields) => fields.values().any(has_tag),
        _ => false,
    }
}

/// The arguments, with each object or list that was sent as text read as one.
fn with_json_read(arguments: &Value) -> Value {
    let read = |value: &Value| {
        let text = value.as_str().filter(|text| text.trim_start().starts_with(['{', '[']));
        text.and_then(|text| json::parse(text.as_bytes(), "").ok()).unwrap_or_else(|| value.clone())
    };
    arguments.as_object().into_iter().flatten().map(|(key, value)| (key, read(value))).collect()
}

/// Collects every text with the key that it stands under, and every key that has a value.
fn gather<'a>(
    value: &'a Value,
    key: &'a str,
    texts: &mut Vec<(&'a str, &'a str)>,
    given: &mut HashSet<&'a str>,
) {
    match value {
        Value::Null => return,
        Value::String(text) if text.is_empty() => return,
        Value::String(text) => texts.push((key, text)),
        Value::Array(items) => items.iter().for_each(|item| gather(item, key, texts, given)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| gather(value, key, texts, given)),
        Value::Bool(_) | Value::Number(_) => {}
    }
    given.insert(key);
}

/// Collects the name of every argument, at any depth.
fn declared<'a>(schema: &'a Value, names: &mut HashSet<&'a str>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        names.insert(name);
        declared(property.get("items").unwrap_or(property), names);
    }
}

enum Leak<'a> {
    Argument(&'a str),
    Markup(&'a str),
}

/// What has leaked into the text of the argument `key`. Markup that is balanced, or quoted as code, is text.
fn find<'a>(key: &str, text: &'a str, missing: &HashSet<&str>) -> Option<Leak<'a>> {
    let (mut open, mut backticks, mut position) = (Vec::<(&str, Option<&str>)>::new(), 0, 0);
    // The tag before this one, if it closes this argument or the call although nothing opened it.
    let mut stray: Option<&str> = None;
    for tag in TAG.captures_iter(text) {
        let (whole, name) = (tag.get(0)?, tag.get(2)?.as_str());
        let between = &text[position..whole.start()];
        position = whole.end();
        backticks += between.matches('`').count();
        let before = stray.take().filter(|_| between.trim().is_empty());
        if backticks % 2 == 1 && text[position..].contains('`') {
            continue;
        }
        if tag.get(1).is_some() {
            match open.last() {
                Some((opened, _)) if *opened == name => drop(open.pop()),
                _ => stray = (name == key || CALL_TAGS.contains(&name)).then_some(name),
            }
            continue;
        }
        let named = tag.get(3).filter(|_| name == PARAMETER).map(|named| named.as_str());
        let argument = named.unwrap_or(name);
        if before.is_some_and(|before| missing.contains(argument) || before == key && named.is_some()) {
            return Some(Leak::Argument(argument));
        }
        let starts_line = between.trim_end_matches([' ', '\t']).ends_with('\n');
        open.push((name, named.filter(|named| starts_line && open.is_empty() && missing.contains(named))));
    }
    let markup = stray.filter(|tag| CALL_TAGS.contains(tag) && text[position..].trim().is_empty());
    open.first().and_then(|(_, unclosed)| *unclosed).map(Leak::Argument).or(markup.map(Leak::Markup))
}
