//! The one form of a record that all of its spellings share.

use std::mem::take;

use serde_json::{Map, Value, json};

use super::{conflict, scalar};
use crate::format::{dates, encoding, tokenizer};
use crate::model::record::{
    ANCHORS, ANSWERED, ASSUMPTION, BODY, Confidence, LINKS, Materiality, RecordType, STATUS, SUPERSEDED_BY,
    SUPERSEDES, Status, WOULD_SUPERSEDE, is_internal,
};
use crate::model::{Fields, time};

/// What a known key is meant to hold. A value that cannot be read that way stays as it is.
#[derive(Clone, Copy)]
enum Shape {
    Text,
    /// Text, which takes the usual spelling if it is one of a vocabulary.
    Word(fn(&str) -> Option<&'static str>),
    Flag,
    /// Text, which becomes `YYYY-MM-DD` if it is a day in another spelling.
    Date,
    /// One id, which a list of one also gives.
    Id,
    Texts,
    /// A mapping with text under these keys.
    Entry(&'static [&'static str]),
    /// A list of such mappings.
    Entries(&'static [&'static str]),
    /// The same, where bare text stands for the first key.
    Places(&'static [&'static str]),
}

const STAMP: &[&str] = &["by", "at", "note"];

const SHAPES: &[(&str, Shape)] = &[
    ("type", Shape::Word(|text| text.parse().ok().map(RecordType::as_str))),
    ("title", Shape::Text),
    ("description", Shape::Text),
    ("resource", Shape::Text),
    ("tags", Shape::Texts),
    ("sources", Shape::Places(&["resource", "id", "title", "author", "last_modified"])),
    ("generated", Shape::Entry(STAMP)),
    ("verified", Shape::Entries(STAMP)),
    ("stale_after", Shape::Date),
    ("status", Shape::Word(okf_status)),
    (ANCHORS, Shape::Places(&["file", "symbol"])),
    ("strauss_verify", Shape::Texts),
    (STATUS, Shape::Word(|text| text.parse().ok().map(Status::as_str))),
    (SUPERSEDES, Shape::Texts),
    (SUPERSEDED_BY, Shape::Id),
    (WOULD_SUPERSEDE, Shape::Texts),
    (ANSWERED, Shape::Entry(STAMP)),
    ("strauss_materiality", Shape::Word(|text| text.parse().ok().map(Materiality::as_str))),
    ("strauss_confidence", Shape::Word(|text| text.parse().ok().map(Confidence::as_str))),
    ("strauss_owner", Shape::Text),
    (ASSUMPTION, Shape::Flag),
    (LINKS, Shape::Entries(&["target", "rel"])),
];

fn okf_status(text: &str) -> Option<&'static str> {
    ["stable", "draft", "deprecated"].into_iter().find(|status| status.eq_ignore_ascii_case(text.trim()))
}

/// The record as it would be read back from its file, so without `$baselines` or an empty body.
pub fn normalise(mut fields: Fields) -> Fields {
    let body = fields.remove(BODY);
    fields.retain(|key, _| !is_internal(key));
    for (key, known) in misspelled(fields.keys(), SHAPES.iter().map(|(known, _)| *known)) {
        if !fields.contains_key(known)
            && let Some(value) = fields.remove(&key)
        {
            fields.insert(known.to_owned(), value);
        }
    }
    for (key, value) in fields.iter_mut() {
        make_writable(value);
        if let Some((_, shape)) = SHAPES.iter().find(|(known, _)| known == key) {
            shape.apply(value);
        }
        if value.is_null() {
            *value = scalar::typed("null");
        }
    }
    if let Some(Value::String(body)) = body
        && let Some(body) = normal_body(body)
    {
        fields.insert(BODY.to_owned(), body.into());
    }
    fields
}

/// The keys that are known ones in another letter case, each with its usual spelling.
fn misspelled<'a>(
    keys: impl Iterator<Item = &'a String>,
    known: impl Iterator<Item = &'static str> + Clone,
) -> Vec<(String, &'static str)> {
    keys.filter(|key| key.bytes().any(|b| b.is_ascii_uppercase()))
        .filter_map(|key| Some((key.clone(), known.clone().find(|known| known.eq_ignore_ascii_case(key))?)))
        .collect()
}

fn normal_body(mut body: String) -> Option<String> {
    if body.contains('\r') {
        body = encoding::with_lf(&body);
    }
    body.truncate(body.trim_ascii_end().len());
    let indented = body.len() - body.trim_ascii_start().len();
    body.drain(..body[..indented].rfind('\n').map_or(0, |line_end| line_end + 1));
    (!body.is_empty()).then(|| conflict::defuse(&body).unwrap_or(body))
}

/// Gives any JSON value the form in which its YAML is read.
fn make_writable(value: &mut Value) {
    if let Some(plain) = scalar::as_typed(value) {
        *value = scalar::resolve(plain);
    } else if scalar::as_tagged(value).is_some_and(|(_, inner)| scalar::as_tagged(inner).is_none()) {
        make_writable(&mut value[scalar::TAGGED]);
    } else {
        match value {
            Value::Number(number) if !number.is_i64() => *value = scalar::resolve(&number.to_string()),
            Value::Array(items) => items.iter_mut().for_each(make_writable),
            Value::Object(entries) => {
                if entries.keys().any(|key| is_internal(key)) {
                    let held = |key: String| if is_internal(&key) { format!("${key}") } else { key };
                    *entries = take(entries).into_iter().map(|(key, value)| (held(key), value)).collect();
                }
                entries.values_mut().for_each(make_writable);
            }
            _ => {}
        }
    }
}

impl Shape {
    fn apply(self, value: &mut Value) {
        if scalar::is_nothing(value) {
            return;
        }
        match self {
            Shape::Text => make_text(value),
            Shape::Word(spelling) => {
                make_text(value);
                let loosely = |text: &str| spelling(tokenizer::fold(text).trim_end_matches('.'));
                let word = value.as_str().and_then(|text| spelling(text).or_else(|| loosely(text)));
                if let Some(word) = word.filter(|word| value != word) {
                    *value = word.into();
                }
            }
            Shape::Date => {
                make_text(value);
                if let Some(date) =
                    value.as_str().filter(|text| time::parse(text).is_none()).and_then(dates::whole)
                {
                    *value = date.to_string().into();
                }
            }
            Shape::Flag => match scalar::as_typed(value).or(value.as_str()) {
                Some(word) if scalar::is_any(word, &scalar::TRUTHS) => *value = true.into(),
                Some(word) if scalar::is_any(word, &scalar::FALSEHOODS) => *value = false.into(),
                _ => {}
            },
            Shape::Id => {
                if let Some([only @ Value::String(_)]) = value.as_array_mut().map(Vec::as_mut_slice) {
                    *value = only.take();
                }
                make_text(value);
            }
            Shape::Texts => for_each_item(value, make_text),
            Shape::Entry(keys) => make_entry(value, keys),
            Shape::Entries(keys) => for_each_item(value, |item| make_entry(item, keys)),
            Shape::Places(keys) => for_each_item(value, |item| {
                if item.is_string() {
                    *item = json!({ keys[0]: item.take() });
                }
                make_entry(item, keys);
            }),
        }
    }
}

/// Takes one value as a list of one.
fn for_each_item(value: &mut Value, apply: impl Fn(&mut Value)) {
    if !value.is_array() {
        *value = Value::Array(vec![value.take()]);
    }
    value.as_array_mut().into_iter().flatten().for_each(apply);
}

fn make_text(value: &mut Value) {
    if !value.is_string()
        && let Some(text) = scalar::plain_text(value)
    {
        *value = text.into();
    }
}

fn make_entry(value: &mut Value, keys: &'static [&'static str]) {
    let Value::Object(entries) = value else { return };
    for (key, known) in misspelled(entries.keys(), keys.iter().copied()) {
        rename(entries, &key, known);
    }
    entries
        .iter_mut()
        .filter(|(key, _)| keys.contains(&key.as_str()))
        .for_each(|(_, value)| make_text(value));
}

fn rename(entries: &mut Map<String, Value>, from: &str, to: &str) {
    if !entries.contains_key(to)
        && let Some(index) = entries.keys().position(|key| key == from)
        && let Some(value) = entries.shift_remove(from)
    {
        entries.shift_insert(index, to.to_owned(), value);
    }
}
