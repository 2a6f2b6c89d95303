//! The rules and memories that agents' hosts keep as markdown.
//!
//! Their frontmatter is often no YAML: Cursor writes `globs: *.ts,*.tsx`. So it is read line by line.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use super::record_file::{Parts, Unreadable};
use super::{adr, managed_block};

/// The keys for the files that a rule applies to, in Cursor, Claude Code and GitHub Copilot.
const GLOB_KEYS: [&str; 3] = ["globs", "paths", "applyTo"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NoteFile {
    pub name: Option<String>,
    pub description: Option<String>,
    pub globs: Vec<String>,
    /// All that follows the frontmatter, but for the blocks that Fieldbook keeps in it.
    pub body: String,
}

pub fn parse(bytes: &[u8]) -> Result<NoteFile, Unreadable> {
    let Parts { frontmatter, body } = Parts::of(bytes)?;
    let yaml = frontmatter.map(|(_, yaml)| yaml).unwrap_or_default();
    let text = |key| {
        let lines = value_lines(&yaml, key).filter(|line| !line.trim_matches(['>', '|', '-']).is_empty());
        Some(unquoted(&lines.collect::<Vec<_>>().join(" ")).to_owned()).filter(|text| !text.is_empty())
    };
    let globs = GLOB_KEYS.iter().flat_map(|key| value_lines(&yaml, key)).flat_map(globs_in).collect();
    Ok(NoteFile {
        name: text("name"),
        description: text("description"),
        globs,
        body: managed_block::remove_ours(body),
    })
}

/// What follows `key:`, and the lines that go on from it.
fn value_lines<'a>(yaml: &'a str, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let mut lines = yaml.lines();
    let first = lines
        .find_map(|line| line.split_once(':').filter(|(name, _)| name.trim_end().eq_ignore_ascii_case(key)));
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-', ']', '#']));
    first.map(|(_, value)| value).into_iter().chain(rest).map(str::trim).filter(|line| !line.starts_with('#'))
}

fn globs_in(line: &str) -> Vec<String> {
    let line = line.split(" #").next().unwrap_or_default().trim_start_matches("- ").trim();
    let line = line
        .strip_prefix('[')
        .filter(|rest| rest.is_empty() || rest.ends_with([']', ',']))
        .map_or(line, |rest| rest.trim_end_matches(']'));
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let globs = line.split(is_separator).map(unquoted).filter(|glob| !["", "]", "null", "~"].contains(glob));
    globs.map(str::to_owned).collect()
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'']).trim()
}

/// A part of a body, word for word.
#[derive(Clone, Debug, PartialEq)]
pub struct Section<'a> {
    /// Its heading as plain text, if it starts with one.
    pub heading: Option<String>,
    pub text: &'a str,
    /// The text after that heading.
    pub content: &'a str,
}

impl<'a> Section<'a> {
    pub fn of(text: &'a str) -> Self {
        let text = text.trim_start_matches('\n').trim_end();
        match Parser::new(text).into_offset_iter().next() {
            Some((Event::Start(Tag::Heading { .. }), range)) => {
                let heading = Some(adr::plain(&text[range.clone()])).filter(|heading| !heading.is_empty());
                Self { heading, text, content: text[range.end..].trim() }
            }
            _ => Self { heading: None, text, content: text },
        }
    }

    /// Whether it says nothing of its own: it has only a heading, or only lists other notes.
    pub fn is_empty(&self) -> bool {
        let is_pointer = |line: &str| {
            (line.starts_with('@') && !line.contains(' '))
                || (line.starts_with("- [") && line.contains(".md)"))
        };
        self.content.lines().map(str::trim).all(|line| line.trim_matches('-').is_empty() || is_pointer(line))
    }
}

/// Whether the first heading of a body is higher than all others.
pub fn has_title(body: &str) -> bool {
    headings(body).split_first().is_some_and(|((first, _), rest)| rest.iter().all(|(level, _)| level > first))
}

/// The level and the offset of each heading that is in no list or quote.
fn headings(body: &str) -> Vec<(HeadingLevel, usize)> {
    let (mut headings, mut depth) = (Vec::new(), 0);
    for (event, range) in Parser::new(body).into_offset_iter() {
        if let (Event::Start(Tag::Heading { level, .. }), 0) = (&event, depth) {
            headings.push((*level, range.start));
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    headings
}

/// Cuts a body before each of its highest headings. A title above them all is not one of those.
pub fn sections(body: &str) -> Vec<Section<'_>> {
    let headings = headings(body);
    let highest = headings.iter().skip(1).map(|(level, _)| *level).min();
    let cuts = headings.iter().filter(|(level, _)| Some(*level) == highest).map(|(_, start)| *start);
    let bounds: Vec<usize> = [0].into_iter().chain(cuts).chain([body.len()]).collect();
    bounds.windows(2).map(|pair| Section::of(&body[pair[0]..pair[1]])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_are_read_as_each_host_writes_them() {
        for frontmatter in [
            "globs: *.{ts,tsx},src/**\nalwaysApply: false",
            "paths:\n  - \"*.{ts,tsx}\" # the client\n  # the rest\n  - 'src/**'",
            "paths:\n- *.{ts,tsx}\n- src/**\nname: x",
            "applyTo: '*.{ts,tsx}, src/**'",
            "globs: [\"*.{ts,tsx}\", \"src/**\"]",
            "globs: [\n  \"*.{ts,tsx}\",\n  \"src/**\"\n]",
        ] {
            let note = parse(format!("---\n{frontmatter}\n---\nText\n").as_bytes()).unwrap();
            assert_eq!(note.globs, ["*.{ts,tsx}", "src/**"], "{frontmatter}");
        }
        let note = parse(b"---\ndescription: >-\n  Use: types\n  always\nglobs: []\n---\nText\n").unwrap();
        assert_eq!((note.description.as_deref(), note.globs.len()), (Some("Use: types always"), 0));
    }

    #[test]
    fn a_body_is_cut_at_its_highest_headings_below_the_title() {
        let body = "# Title\nLead\n## One\n```\n## no heading\n```\n### Inner\n## `Two`\nText\n";
        let cut: Vec<_> =
            sections(body).into_iter().map(|one| (one.heading.unwrap(), one.text.lines().count())).collect();
        assert_eq!(cut, [("Title".into(), 2), ("One".into(), 5), ("Two".into(), 2)]);
    }
}
