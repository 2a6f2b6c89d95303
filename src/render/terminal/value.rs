//! Values whose shape no type fixes, such as frontmatter, as words on one line.

use serde_json::Value;

use super::joined;
use crate::format::escape;
use crate::model::record::AS_TYPED;

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Any value on one line. Null is empty.
pub fn line(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => escape::one_line(text).into_owned(),
        Value::Array(items) => {
            let separator = if items.iter().any(|item| item.is_object()) { "; " } else { ", " };
            joined(items.iter().map(line), separator)
        }
        Value::Object(typed) if typed.contains_key(AS_TYPED) => line(&value[AS_TYPED]),
        Value::Object(_) if is_place(value) => {
            joined(["file_path", "line_range"].map(|key| line(&value[key])), ":")
        }
        Value::Object(_) => {
            let given = entries(value)
                .map(|(key, value)| (label(key), line(value)))
                .filter(|(_, value)| !value.is_empty());
            joined(given.map(|(key, value)| format!("{key} {value}")), ", ")
        }
    }
}

pub fn is_place(value: &Value) -> bool {
    value["file_path"].is_string()
        && entries(value).all(|(key, _)| ["file_path", "line_range"].contains(&key))
}

/// A key in either naming style as words.
pub fn label(key: &str) -> String {
    let mut words = String::new();
    for c in key.chars() {
        match c {
            '_' => words.push(' '),
            c if c.is_uppercase() && words.ends_with(char::is_lowercase) => {
                words.extend([' ', c.to_ascii_lowercase()])
            }
            c => words.push(c),
        }
    }
    escape::one_line(&words).into_owned()
}
