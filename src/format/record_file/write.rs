//! Normal values as block-style YAML that every parser reads alike.

use std::fmt::Write;

use serde_json::Value;

use super::scalar;

/// YAML allows 1,024 characters in a key that has no `?` before it.
const MAX_PLAIN_KEY_BYTES: usize = 1000;

/// Writes `key: value` from the present column, which is `indent`, to the end of a line.
pub fn entry(out: &mut String, key: &str, value: &Value, indent: usize) {
    let key_start = out.len();
    match key.strip_prefix('$').unwrap_or(key) {
        // Quotes would stop it from merging for the parsers that know this key.
        merge @ "<<" => out.push_str(merge),
        key => text(out, key),
    }
    if out.len() - key_start > MAX_PLAIN_KEY_BYTES {
        out.insert_str(key_start, "? ");
        out.push('\n');
        pad(out, indent);
    }
    out.push(':');
    node(out, value, indent + 2, false);
}

/// Writes what follows a `:` or a `-`. A collection may start on the line of a `-`.
fn node(out: &mut String, value: &Value, indent: usize, follows_dash: bool) {
    if let Some((tag, value)) = scalar::as_tagged(value) {
        out.extend([" ", tag]);
        return node(out, value, indent, false);
    }
    if let Some(plain) = scalar::as_typed(value) {
        return out.extend([if plain.is_empty() { "" } else { " " }, plain, "\n"]);
    }
    let start_line = |out: &mut String, index: usize| match (index, follows_dash) {
        (0, true) => out.push(' '),
        (0, false) => {
            out.push('\n');
            pad(out, indent);
        }
        _ => pad(out, indent),
    };
    match value {
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                start_line(out, index);
                out.push('-');
                node(out, item, indent + 2, true);
            }
        }
        Value::Object(entries) if !entries.is_empty() => {
            for (index, (key, value)) in entries.iter().enumerate() {
                start_line(out, index);
                entry(out, key, value, indent);
            }
        }
        Value::String(string) => {
            out.push(' ');
            text(out, string);
            out.push('\n');
        }
        same_as_json => out.extend([" ", &same_as_json.to_string(), "\n"]),
    }
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn text(out: &mut String, text: &str) {
    if can_be_plain(text) {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            c if needs_escape(c) => _ = write!(out, "\\u{:04X}", u32::from(c)),
            c => out.push(c),
        }
    }
    out.push('"');
}

fn can_be_plain(text: &str) -> bool {
    !text.starts_with(|c: char| c.is_whitespace() || "-?:,[]{}#&*!|>'\"%@`<=".contains(c))
        && !text.ends_with(|c: char| c.is_whitespace() || c == ':')
        && !text.starts_with("...")
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !scalar::is_special(text)
        && !scalar::is_any(text.trim_start_matches('+'), &["inf", "infinity", "nan"])
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
