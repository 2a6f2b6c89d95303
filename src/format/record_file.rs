//! A record as a file: YAML frontmatter between `---` lines, then markdown.
//!
//! For any record that has a `type` and is within the limits, `parse(render(f)) == normalise(f)`.
//! Whatever [`parse`] gives is already normal.

mod conflict;
mod markdown;
mod normalise;
mod read;
mod scalar;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;

pub use conflict::shows_conflict_markers;
pub use markdown::is_same_markdown;
pub use normalise::normalise;
pub(super) use scalar::plain_text;
use serde_json::Value;

use super::encoding::{self, NotUnicode};
use crate::model::Fields;
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::record::{BODY, KEY_ORDER, is_internal};

/// Why a file is not a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Counted from 1.
    pub line: usize,
    pub reason: String,
    /// Whether a merge left conflict markers in it.
    pub conflicted: bool,
}

impl Unreadable {
    pub(super) fn at(line: usize, reason: impl Into<String>) -> Self {
        Self { line, reason: reason.into(), conflicted: false }
    }

    fn conflict_after(before: &str) -> Self {
        let line = encoding::line_after(before.as_bytes());
        Self { line, reason: "a merge left conflict markers here".into(), conflicted: true }
    }
}

impl From<NotUnicode> for Unreadable {
    fn from(error: NotUnicode) -> Self {
        Self::at(error.line, "the text is neither UTF-8 nor UTF-16; save the file as UTF-8")
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

/// Reads a record file as people really save it.
pub fn parse(bytes: &[u8]) -> Result<Fields, Unreadable> {
    let Document { frontmatter, body } = Document::parse(bytes)?;
    let Some(mut fields) = frontmatter else {
        return Err(Unreadable::at(1, "there is no frontmatter; start the file with a `---` line"));
    };
    fields.insert(BODY.to_owned(), Value::String(body));
    let fields = normalise(fields);
    if scalar::is_nothing(fields.value("type")) {
        return Err(Unreadable::at(1, "the frontmatter has no `type`; add one, such as `type: fact`"));
    }
    Ok(fields)
}

/// The file of a record: the known keys in their order, then the others, then the body.
pub fn render(fields: &Fields) -> String {
    let fields = normalise(fields.clone());
    let body = fields.body();
    let mut file = String::with_capacity(body.len() + 512);
    file.push_str("---\n");
    let known = KEY_ORDER.iter().filter_map(|key| fields.get_key_value(*key));
    let others = fields.iter().filter(|(key, _)| !is_internal(key) && !KEY_ORDER.contains(&key.as_str()));
    for (key, value) in known.chain(others) {
        write::entry(&mut file, key, value, 0);
    }
    file.push_str("---\n");
    if !body.is_empty() {
        file.push_str(body);
        file.push('\n');
    }
    file
}

/// Any markdown file, whose frontmatter is optional and has no required key.
pub(super) struct Document {
    pub frontmatter: Option<Fields>,
    pub body: String,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        let Parts { frontmatter, body } = Parts::of(bytes)?;
        let frontmatter =
            frontmatter.map(|(first_line, yaml)| read::mapping(&yaml, first_line)).transpose()?;
        Ok(Self { frontmatter, body })
    }
}

/// A markdown file whose frontmatter is still text, with the number of its first line.
pub(super) struct Parts {
    pub frontmatter: Option<(usize, String)>,
    pub body: String,
}

impl Parts {
    pub fn of(bytes: &[u8]) -> Result<Self, Unreadable> {
        if bytes.len() > MAX_INPUT_BYTES {
            let limit = MAX_INPUT_BYTES >> 20;
            return Err(Unreadable::at(1, format!("the file is larger than the limit of {limit} MiB")));
        }
        let text = encoding::decode(bytes)?;
        let (yaml, body) = split(&text)?;
        if let Some(offset) = conflict::in_body(body) {
            return Err(Unreadable::conflict_after(&text[..text.len() - body.len() + offset]));
        }
        Ok(Self { frontmatter: yaml.map(|(line, yaml)| (line, yaml.to_owned())), body: body.to_owned() })
    }
}

/// The YAML of a file, with the number of its first line.
type Frontmatter<'a> = (usize, &'a str);

fn split(text: &str) -> Result<(Option<Frontmatter<'_>>, &str), Unreadable> {
    let (first_line, rest) = text.trim_ascii_start().split_once('\n').unwrap_or((text.trim_ascii(), ""));
    if !is_rule(first_line) {
        return Ok((None, text));
    }
    let start = text.len() - rest.len();
    let line_number = encoding::line_after(&text.as_bytes()[..start]);
    let mut end = start;
    for line in rest.split_inclusive('\n') {
        if is_rule(line) || line.trim_ascii_end() == "..." {
            return Ok((Some((line_number, &text[start..end])), &text[end + line.len()..]));
        }
        if conflict::is_marker(line) {
            return Err(Unreadable::conflict_after(&text[..end]));
        }
        end += line.len();
    }
    Err(Unreadable::at((line_number - 1).max(1), "the frontmatter is never closed; end it with a `---` line"))
}

fn is_rule(line: &str) -> bool {
    line.trim_ascii_end() == "---"
}
