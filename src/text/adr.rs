//! Architecture decision records, in the MADR and Nygard styles.

mod status;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::Value;
pub use status::{Reference, Statement};

use super::record_file::{Document, Unreadable, plain_text};
use super::{dates, escape, fences};
use crate::model::Fields;

/// What one file says.
#[derive(Clone, Debug)]
pub struct Adr {
    pub title: Option<String>,
    /// The first paragraph of the decision, or else of the context, as plain text.
    pub summary: Option<String>,
    /// The status as it was written.
    pub status_text: Option<String>,
    pub statement: Statement,
    /// The date as it was written, or else the one in the file's name.
    pub date_text: Option<String>,
    /// Whether it has a status or a section on the decision, as a read-me has not.
    pub has_decision: bool,
    pub frontmatter: Fields,
    /// All that follows the frontmatter.
    pub body: String,
}

const DECISION_HEADINGS: [&str; 2] = ["decision outcome", "decision"];
const CONTEXT_HEADINGS: [&str; 2] = ["context and problem statement", "context"];
const LINK_HEADINGS: [&str; 4] = ["links", "more information", "related", "related decisions"];
const SUMMARY_CHARS: usize = 300;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:\[?(?:ADR|Adr|adr)[-_ #]*[0-9]+\]?[.:]?|[0-9]+[.:]|0[0-9]+|[0-9]+ +[-–—])[-–— ]+")
});
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:ADR|Adr|adr)[-_ ]?)?([0-9]{1,6})(?:[-_. ]|$)"));

/// Reads the file whose name, without `.md`, is `stem`.
pub fn parse(stem: &str, bytes: &[u8]) -> Result<Adr, Unreadable> {
    let Document { frontmatter, body } = Document::parse(bytes)?;
    let frontmatter = frontmatter.unwrap_or_default();
    // Text pasted from a web page has no-break spaces, which would unmake its headings.
    let spaced = body.replace('\u{a0}', " ");
    let outline = Outline::of(&spaced);
    let key = |name: &str| {
        frontmatter.iter().find(|(key, _)| label(key) == name).and_then(|(_, value)| as_text(value))
    };
    let stated = |name: &str| {
        key(name).or_else(|| outline.labelled(name)).or_else(|| outline.section(&[name]).map(Into::into))
    };

    let status_text = stated("status");
    let mut statement = status_text.as_deref().map(Statement::of_status).unwrap_or_default();
    for name in ["superseded by", "supersedes"] {
        statement.add_links(&key(name).map(|value| format!("{name} {value}")).unwrap_or_default());
    }
    statement.add_links(outline.preamble);
    for heading in LINK_HEADINGS.into_iter().chain(["status"]) {
        statement.add_links(outline.section(&[heading]).unwrap_or_default());
    }
    let decision = outline.section(&DECISION_HEADINGS);
    let title = outline.title.clone().or_else(|| key("title"));
    Ok(Adr {
        title: title
            .map(|title| NUMBERING.replace(&title, "").into_owned())
            .filter(|title| !title.is_empty()),
        summary: decision.or(outline.section(&CONTEXT_HEADINGS)).and_then(summary),
        has_decision: decision.is_some() || status_text.is_some(),
        status_text: status_text.map(|text| escape::one_line(&text).into_owned()),
        statement,
        date_text: stated("date").or_else(|| dates::leading(stem).map(|date| date.to_string())),
        frontmatter,
        body,
    })
}

/// The number that a file's name starts with, unless that is a date.
pub fn number(stem: &str) -> Option<u32> {
    if dates::leading(stem).is_some() { None } else { NUMBER.captures(stem)?[1].parse().ok() }
}

/// A file's headings. Only those at the top two levels in use count as sections, because an option
/// that the file weighs may have a status of its own further down.
struct Outline<'a> {
    title: Option<String>,
    /// What comes before the first section.
    preamble: &'a str,
    sections: Vec<(String, &'a str)>,
}

impl<'a> Outline<'a> {
    fn of(body: &'a str) -> Self {
        let mut headings: Vec<_> = Parser::new(body)
            .into_offset_iter()
            .filter_map(|(event, span)| match event {
                Event::Start(Tag::Heading { level, .. }) => Some((level, plain(&body[span.clone()]), span)),
                _ => None,
            })
            .collect();
        let is_section = |name: &str| {
            [&DECISION_HEADINGS[..], &CONTEXT_HEADINGS, &["status", "date"]]
                .concat()
                .contains(&label(name).as_str())
        };
        let has_title = headings.first().is_some_and(|(_, name, _)| !is_section(name));
        let title = has_title.then(|| headings.remove(0).1);
        let top = headings.first().map_or(HeadingLevel::H2, |(level, ..)| *level.max(&HeadingLevel::H2));
        let start_of = |index: usize| headings.get(index).map_or(body.len(), |(.., span)| span.start);
        let sections = headings.iter().enumerate().filter(|(_, (level, ..))| *level <= top).map(
            |(index, (_, name, span))| match name
                .split_once(':')
                .filter(|(_, value)| !value.trim().is_empty())
            {
                Some((name, _)) => {
                    (label(name), body[span.start..start_of(index + 1)].split_once(':').unwrap_or_default().1)
                }
                None => (label(name), &body[span.end.min(start_of(index + 1))..start_of(index + 1)]),
            },
        );
        Self { title, preamble: &body[..start_of(0)], sections: sections.collect() }
    }

    fn section(&self, names: &[&str]) -> Option<&'a str> {
        let named = |name: &&str| {
            self.sections.iter().find(|(heading, text)| heading == name && !text.trim().is_empty())
        };
        names.iter().find_map(named).map(|(_, text)| text.trim())
    }

    /// The value on a line such as `* Status: x`, `**Status:** x` or `| Status | x |` in the preamble.
    fn labelled(&self, name: &str) -> Option<String> {
        let prose = fences::lines(self.preamble).filter(|(_, _, is_fenced)| !is_fenced);
        let lines: Vec<&str> = prose.map(|(_, line, _)| line.trim().trim_matches('|')).collect();
        let is_divider = |line: &&str| line.contains("--") && line.chars().all(|c| "-|: ".contains(c));
        let value = lines.iter().enumerate().find_map(|(index, line)| {
            let is_header = lines.get(index + 1).is_some_and(is_divider) && line.contains('|');
            if is_header
                && line.split('|').all(|cell| {
                    Statement::of_status(cell).status.is_none() && dates::leading(cell.trim()).is_none()
                })
            {
                return lines
                    .get(index + 2)?
                    .split('|')
                    .nth(line.split('|').position(|cell| label(cell) == name)?);
            }
            line.split_once([':', '|']).filter(|(key, _)| label(key) == name).map(|(_, value)| value)
        });
        let value = value?.split("<!--").next()?.trim_matches([' ', '\t', '*', '_', '`', '\\']);
        (!value.is_empty()).then(|| value.to_owned())
    }
}

/// A heading or key as lower-case words, without its numbering and markup.
fn label(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => Some(items.iter().filter_map(as_text).collect::<Vec<_>>().join(", ")),
        scalar => plain_text(scalar),
    }
    .filter(|text| !text.trim().is_empty())
}

/// Markdown as one line of text. It stops at the first block that ends a sentence.
fn plain(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::End(TagEnd::Paragraph | TagEnd::Item) if text.ends_with(['.', '!', '?', '。']) => break,
            Event::End(TagEnd::Item) => text.push_str("; "),
            Event::Start(Tag::CodeBlock(_)) => break,
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => text.push(' '),
            _ => {}
        }
    }
    text.trim().trim_end_matches(';').to_owned()
}

fn summary(section: &str) -> Option<String> {
    let text = plain(section);
    let Some((cut, _)) = text.char_indices().nth(SUMMARY_CHARS) else {
        return Some(text).filter(|text| !text.is_empty());
    };
    Some(match text[..cut].rfind(". ") {
        Some(stop) => text[..=stop].to_owned(),
        None => format!("{}…", &text[..text[..cut].rfind(' ').unwrap_or(cut)]),
    })
}
