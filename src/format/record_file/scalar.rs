//! What a plain YAML scalar means, and the forms that hold what JSON has no value for.

use serde_json::{Value, json};

use crate::model::record::AS_TYPED;

/// With [`TAGGED`], the keys of an object that holds a node such as `!include other.yaml`.
pub const TAG: &str = "$tag";
pub const TAGGED: &str = "$value";

const NULLS: [&str; 3] = ["", "~", "null"];
pub const TRUTHS: [&str; 4] = ["true", "yes", "on", "y"];
pub const FALSEHOODS: [&str; 4] = ["false", "no", "off", "n"];

/// The value of a scalar that was written without quotes.
pub fn resolve(plain: &str) -> Value {
    if !is_special(plain) {
        return plain.into();
    }
    match (plain, plain.parse::<i64>()) {
        ("null", _) => Value::Null,
        ("true", _) => true.into(),
        ("false", _) => false.into(),
        (_, Ok(number)) if number.to_string() == plain => number.into(),
        _ => typed(plain),
    }
}

pub fn typed(plain: &str) -> Value {
    json!({ AS_TYPED: plain })
}

pub fn as_typed(value: &Value) -> Option<&str> {
    value.as_object().filter(|entries| entries.len() == 1)?.get(AS_TYPED)?.as_str()
}

pub fn as_tagged(value: &Value) -> Option<(&str, &Value)> {
    let entries = value.as_object().filter(|entries| entries.len() == 2)?;
    Some((entries.get(TAG)?.as_str().filter(|tag| is_kept_tag(tag))?, entries.get(TAGGED)?))
}

/// Whether a tag says no more than the node's own form can.
pub fn is_redundant_tag(tag: &str) -> bool {
    matches!(tag, "!" | "!!str" | "!!seq" | "!!map")
}

pub fn is_kept_tag(tag: &str) -> bool {
    let name = tag.strip_prefix("!!").or_else(|| tag.strip_prefix('!')).unwrap_or_default();
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-./:".contains(&b))
        && !is_redundant_tag(tag)
}

/// Whether the value is null, however that was spelled.
pub fn is_nothing(value: &Value) -> bool {
    value.is_null() || as_typed(value).is_some_and(|plain| is_any(plain, &NULLS))
}

pub fn is_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether some YAML 1.1 or 1.2 parser may read this, without quotes, as something other than text.
pub fn is_special(plain: &str) -> bool {
    let is_word =
        || [&NULLS[..], &TRUTHS, &FALSEHOODS, &["<<", "="]].into_iter().any(|words| is_any(plain, words));
    (plain.len() <= 5 && is_word()) || (!plain.ends_with([':', ' ']) && (is_number(plain) || is_time(plain)))
}

fn is_number(plain: &str) -> bool {
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
    let is_digit = |b: &u8| b.is_ascii_digit() || b"_.,:eE+-".contains(b);
    match unsigned.as_bytes() {
        [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', digits @ ..] => {
            digits.iter().all(|b| b.is_ascii_hexdigit() || b"_+-".contains(b))
        }
        [b'0'..=b'9' | b'.' | b'_' | b'+' | b'-', ..] if unsigned.as_bytes().iter().all(is_digit) => {
            unsigned == "." || unsigned.bytes().any(|b| b.is_ascii_digit())
        }
        _ => is_any(unsigned, &[".inf", ".nan"]),
    }
}

fn is_time(plain: &str) -> bool {
    let Some((year, rest)) = plain.as_bytes().split_at_checked(4) else { return false };
    year.iter().all(u8::is_ascii_digit)
        && rest.starts_with(b"-")
        && rest.iter().all(|b| b.is_ascii_digit() || b"-:.+ TtZz".contains(b))
        && !plain.contains(": ")
}

/// Any scalar but null, as the text that was typed for it.
pub fn plain_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => as_typed(value).filter(|_| !is_nothing(value)).map(Into::into),
    }
}
