//! From the YAML parser's events to JSON values, within the limits.

use std::collections::HashMap;

use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput};
use serde_json::{Map, Value, json};

use super::{Unreadable, scalar};
use crate::model::Fields;
use crate::model::limits::{self, MAX_DEPTH, MAX_INPUT_BYTES};

/// What a node counts toward the bound on aliases, beside its text.
const NODE_WEIGHT: usize = 32;

/// Reads frontmatter whose first line is line `first_line` of its file.
pub fn mapping(yaml: &str, first_line: usize) -> Result<Fields, Unreadable> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    let parser = Parser::new_from_str_with_options(yaml, options);
    Reader { yaml, parser, first_line, line: first_line, anchors: HashMap::new(), weight: 0, copied: 0 }
        .document()
}

struct Reader<'a> {
    yaml: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    first_line: usize,
    /// Where the latest event starts.
    line: usize,
    /// Each anchored value, with its weight.
    anchors: HashMap<usize, (Value, usize)>,
    /// The size of all that has been built.
    weight: usize,
    /// The size of all that anchors and aliases have copied.
    copied: usize,
}

impl<'a> Reader<'a> {
    fn document(mut self) -> Result<Fields, Unreadable> {
        let mut fields = None;
        loop {
            match self.next()? {
                Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. } => {}
                Event::StreamEnd { .. } => return Ok(fields.unwrap_or_default()),
                Event::MappingStart { .. } if fields.is_none() => {
                    fields = Some(self.entries(1)?.into_iter().collect());
                }
                _ => {
                    let advice = advice(self.yaml, "");
                    return Err(
                        self.refuse(format!("the frontmatter is not a set of `key: value` lines{advice}"))
                    );
                }
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, Unreadable> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                self.line = self.first_line + span.start.line().saturating_sub(1);
                Ok(event)
            }
            Some(Err(error)) => {
                self.line = self.first_line + error.marker().line().saturating_sub(1);
                let fact = error.info();
                if fact.contains("recursion limit") {
                    return Err(self.too_deep());
                }
                let advice = advice(self.yaml, &fact);
                Err(self.refuse(format!("the frontmatter is not valid YAML: {fact}{advice}")))
            }
            None => Err(self.refuse("the frontmatter ends too early")),
        }
    }

    /// The node that `event` starts, inside `depth` collections.
    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<Value, Unreadable> {
        let weight_before = self.weight;
        self.weight += NODE_WEIGHT;
        let anchor = event.anchor_id().filter(|id| *id != 0);
        let tag = event.tag().map(|tag| tag.original());
        let (is_text, tag) = match tag {
            Some(tag) if scalar::is_redundant_tag(&tag) => (true, None),
            Some(tag) if !scalar::is_kept_tag(&tag) => {
                return Err(self.refuse(format!("the tag {tag} cannot be kept")));
            }
            tag => (false, tag),
        };
        let mut value = match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, depth),
            Event::Scalar { value, style, .. } => {
                self.weight += value.len();
                match style {
                    ScalarStyle::Plain { implicit, .. } if !is_text => {
                        scalar::resolve(if implicit { "" } else { &value })
                    }
                    _ => Value::String(value.into_owned()),
                }
            }
            Event::SequenceStart { .. } => Value::Array(self.items(depth + 1)?),
            Event::MappingStart { .. } => Value::Object(self.entries(depth + 1)?),
            _ => return Err(self.refuse("a value is missing")),
        };
        if let Some(tag) = tag {
            value = json!({ scalar::TAG: tag, scalar::TAGGED: value });
            self.check_depth(depth + limits::depth(&value))?;
        }
        if let Some(anchor) = anchor {
            let weight = self.weight - weight_before;
            self.count_copy(weight)?;
            self.anchors.insert(anchor, (value.clone(), weight));
        }
        Ok(value)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, Unreadable> {
        self.check_depth(depth)?;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(items),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    fn entries(&mut self, depth: usize) -> Result<Map<String, Value>, Unreadable> {
        self.check_depth(depth)?;
        let mut entries = Map::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd { .. } => return Ok(entries),
                Event::Scalar { value, .. } => value,
                _ => return Err(self.refuse("a key has to be text; quote a value that starts with `{`")),
            };
            let held = if key.starts_with('$') { format!("${key}") } else { key.to_string() };
            if entries.contains_key(&held) {
                return Err(self.refuse(format!("the key {key:?} is given twice; keep one")));
            }
            self.weight += key.len();
            let event = self.next()?;
            entries.insert(held, self.node(event, depth)?);
        }
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Value, Unreadable> {
        let Some((value, weight)) = self.anchors.get(&anchor).cloned() else {
            return Err(self.refuse("an alias refers to the value that holds it"));
        };
        self.weight += weight;
        self.count_copy(weight)?;
        self.check_depth(depth + limits::depth(&value))?;
        Ok(value)
    }

    fn count_copy(&mut self, weight: usize) -> Result<(), Unreadable> {
        self.copied += weight;
        if self.copied > MAX_INPUT_BYTES {
            return Err(
                self.refuse(format!("aliases expand past the limit of {} MiB", MAX_INPUT_BYTES >> 20))
            );
        }
        Ok(())
    }

    fn check_depth(&self, depth: usize) -> Result<(), Unreadable> {
        if depth > MAX_DEPTH { Err(self.too_deep()) } else { Ok(()) }
    }

    fn too_deep(&self) -> Unreadable {
        self.refuse(format!("the frontmatter nests deeper than the limit of {MAX_DEPTH} levels"))
    }

    fn refuse(&self, reason: impl Into<String>) -> Unreadable {
        Unreadable::at(self.line, reason)
    }
}

/// The likely remedy for what the parser found, where that is hard to see.
fn advice(yaml: &str, fact: &str) -> &'static str {
    if yaml.contains('\u{a0}') {
        "; replace its no-break spaces with plain ones"
    } else if yaml.contains("\n\t") {
        "; indent with spaces, not tabs"
    } else if fact.contains("mapping value") {
        "; quote a value that holds `: `"
    } else {
        ""
    }
}
