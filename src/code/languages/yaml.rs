//! YAML, of which only the keys are read.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, Span};

use crate::code::syntax::keys::{LineIndex, Value};
use crate::model::cited::LineRange;

const MAX_NESTING: usize = 128;

/// A mapping or sequence whose end is yet to come.
struct Open {
    is_mapping: bool,
    anchor: usize,
    lines: LineRange,
    /// Each with its text if it is a scalar. In a mapping, keys and values take turns.
    items: Vec<(String, Value)>,
}

/// The keys of all the documents in the file are listed together.
pub fn read(text: &str) -> Option<Value> {
    let index = LineIndex::new(text);
    // The span of a block scalar takes in the blank lines after it, and that of an absent value is empty.
    let lines_of = |span: Span| {
        let bytes = span.byte_range()?;
        let length = text.get(bytes.clone())?.trim_end().len();
        (length > 0).then(|| index.lines(bytes.start..bytes.start + length))
    };
    let (mut open, mut anchors, mut members) = (Vec::<Open>::new(), HashMap::new(), Vec::new());
    let mut last = LineRange::new(1, 1);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        let lines = lines_of(span).unwrap_or(LineRange::new(last.end, last.end));
        let (anchor, name, value) = match event {
            Event::MappingStart { anchor_id: anchor, .. }
            | Event::SequenceStart { anchor_id: anchor, .. } => {
                let (is_mapping, line) = (matches!(event, Event::MappingStart { .. }), span.start.line());
                open.push(Open { is_mapping, anchor, lines: LineRange::new(line, line), items: Vec::new() });
                if open.len() > MAX_NESTING {
                    return None;
                }
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let closed = open.pop()?;
                let is_bracket = span.slice(text).is_some_and(|end| matches!(end, "]" | "}"));
                (closed.anchor, String::new(), closed.close(if is_bracket { lines.end } else { 0 }))
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. }) || is_plainly_text(&value);
                let tag = tag.map(|tag| tag.to_string()).unwrap_or_default();
                (anchor_id, value.to_string(), Value::scalar(&format!("{is_text}{tag}"), &value, lines))
            }
            // An alias changes with what it stands for.
            Event::Alias { anchor_id, .. } => {
                (0, String::new(), Value { hash: *anchors.get(&anchor_id)?, lines, members: Vec::new() })
            }
            _ => continue,
        };
        last = value.lines;
        anchors.insert(anchor, value.hash);
        match open.last_mut() {
            Some(outer) => outer.items.push((name, value)),
            None => members.extend(value.members),
        }
    }
    Some(Value::map("map", members, last))
}

impl Open {
    fn close(self, last_line: usize) -> Value {
        let (lines, mut items) = (LineRange::new(self.lines.start, last_line), self.items.into_iter());
        if !self.is_mapping {
            return Value::list(items.map(|(_, item)| item), lines);
        }
        let pairs = std::iter::from_fn(|| items.next().zip(items.next()));
        Value::map(
            "map",
            pairs.map(|((name, key), (_, value))| value.under(&name, key.lines.start)).collect(),
            lines,
        )
    }
}

/// Whether a scalar without quotes is a string in every version of YAML.
fn is_plainly_text(scalar: &str) -> bool {
    let words = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    scalar.starts_with(char::is_alphabetic) && !words.iter().any(|word| word.eq_ignore_ascii_case(scalar))
}
