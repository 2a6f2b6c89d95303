//! The paths, links and code names that a markdown file mentions.

use std::collections::HashSet;
use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

/// In a comment, this exempts its own line, or the next one if it stands alone.
const IGNORE_LINE: &str = "fieldbook: ignore";
const IGNORE_FILE: &str = "fieldbook: ignore-file";
const SHORTEST_NAME: usize = 3;

/// A word of a document that may stand for something in the code. Only the code can tell whether it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// From 1.
    pub line: usize,
    /// As it is written, without punctuation around it.
    pub text: String,
    /// The file or folder that it may name, as far as it has no wildcard.
    pub path: Option<String>,
    /// The identifiers that it may be made of: `Store::open` has two.
    pub names: Vec<String>,
    pub place: Place,
}

/// Where in the markdown a mention stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The destination of a link or an image.
    Link,
    /// All of a code span.
    Span,
    /// One of several words in a code span.
    PartOfSpan,
    CodeBlock,
    Prose,
}

/// The mentions of a text with LF line ends, in order. Sections whose heading `is_skipped` are left out.
pub fn find(text: &str, is_skipped: impl Fn(&str) -> bool) -> Vec<Mention> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let parser = Parser::new_ext(text, options);
    let mut finder = Finder::new(text);
    let definitions: Vec<_> = parser
        .reference_definitions()
        .iter()
        .map(|(_, link)| (link.span.start, link.dest.to_string()))
        .collect();
    for (at, destination) in definitions {
        finder.add_link(at, &destination);
    }
    let (mut place, mut skipped) = (Place::Prose, Vec::<(HeadingLevel, Range<usize>)>::new());
    for (event, range) in TextMergeWithOffset::new(parser.into_offset_iter()) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => place = Place::CodeBlock,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => place = Place::Prose,
            Event::Start(Tag::Heading { level, .. }) => {
                let line = finder.line_of(range.start);
                match skipped.last_mut().filter(|(_, lines)| lines.end == usize::MAX) {
                    Some((outer, _)) if *outer < level => continue,
                    Some((_, lines)) => lines.end = line,
                    None => {}
                }
                if is_skipped(&text[range]) {
                    skipped.push((level, line..usize::MAX));
                }
            }
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
            ) => finder.add_link(range.end - 1, &dest_url),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => finder.add_html(range),
            Event::Code(code) => {
                let is_one_word = words(&code).count() == 1;
                finder.add_words(range, if is_one_word { Place::Span } else { Place::PartOfSpan });
            }
            Event::Text(_) => finder.add_words(range, place),
            _ => {}
        }
    }
    finder.exempt.extend(skipped.into_iter().map(|(_, lines)| lines));
    finder.finish()
}

struct Finder<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    mentions: Vec<Mention>,
    exempt: Vec<Range<usize>>,
}

impl<'a> Finder<'a> {
    fn new(text: &'a str) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { text, line_ends, mentions: Vec::new(), exempt: Vec::new() }
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    fn add_link(&mut self, at: usize, destination: &str) {
        let path = destination.split(['#', '?']).next().unwrap_or_default();
        if path.is_empty() || path.starts_with("//") || path.contains(':') {
            return;
        }
        self.mentions.push(Mention {
            line: self.line_of(at),
            text: destination.to_owned(),
            path: Some(percent_decode_str(path).decode_utf8_lossy().into_owned()),
            names: Vec::new(),
            place: Place::Link,
        });
    }

    fn add_html(&mut self, range: Range<usize>) {
        let html = &self.text[range.clone()];
        self.add_comments(range.clone(), "<!--", "-->");
        if html.trim_start().starts_with("<!--") {
            return;
        }
        for attribute in ["href=\"", "src=\""] {
            for (at, _) in html.match_indices(attribute) {
                let value = html[at + attribute.len()..].split('"').next().unwrap_or_default();
                self.add_link(range.start + at, value);
            }
        }
    }

    fn add_comments(&mut self, range: Range<usize>, opening: &str, closing: &str) {
        let text = self.text;
        for (at, _) in text[range.clone()].match_indices(opening) {
            let start = range.start + at;
            let Some((comment, after)) = text[start + opening.len()..].split_once(closing) else { return };
            let (before, comment) = (text[..start].rsplit('\n').next().unwrap_or_default(), comment.trim());
            if comment.starts_with(IGNORE_FILE) {
                self.exempt.push(0..usize::MAX);
            } else if comment.starts_with(IGNORE_LINE) {
                let rest = after.split('\n').next().unwrap_or_default();
                let is_alone = before.trim().is_empty() && rest.trim().is_empty();
                let line = self.line_of(if is_alone { text.len() - after.trim_start().len() } else { start });
                self.exempt.push(line..line + 1);
            }
        }
    }

    fn add_words(&mut self, range: Range<usize>, place: Place) {
        if place == Place::Prose {
            // MDX has no HTML comments.
            self.add_comments(range.clone(), "{/*", "*/}");
        }
        let (text, first_line) = (self.text, self.line_of(range.start));
        for (line, content) in (first_line..).zip(text[range].split('\n')) {
            self.mentions.extend(words(content).filter_map(|word| mention(line, word, place)));
        }
    }

    fn finish(mut self) -> Vec<Mention> {
        let mut seen = HashSet::new();
        self.mentions.retain(|mention| {
            !self.exempt.iter().any(|lines| lines.contains(&mention.line))
                && seen.insert((mention.line, mention.text.clone()))
        });
        self.mentions.sort_by_key(|mention| mention.line);
        self.mentions
    }
}

/// Runs of the characters that paths, addresses and qualified names have.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_alphanumeric() || "_-./:#@*~$+%?&".contains(c);
    text.split(move |c| !is_part(c))
        .map(|word| word.trim_end_matches(['.', ':', '?', '&']).trim_start_matches(['@', '$', '&', ':']))
        .filter(|word| word.contains(char::is_alphanumeric))
}

fn mention(line: usize, word: &str, place: Place) -> Option<Mention> {
    // Most words are plain prose, which the rules below would take much longer to turn down.
    if place == Place::Prose && !word.bytes().any(|byte| matches!(byte, b'_' | b'.' | b'/')) {
        return None;
    }
    if word.contains("://") || word.starts_with(['~', '#']) || word.contains(['@', '$', '%', '?', '&']) {
        return None;
    }
    // What follows a file's name is a line or something in the file: `a.rs:12`, `a.py::test_b`.
    let (head, tail) = word.split_once([':', '#']).unwrap_or((word, ""));
    let path = path_in(head, place);
    let named = if head.contains('/') { tail } else { word };
    let names = names_in(named, place);
    (path.is_some() || !names.is_empty()).then(|| Mention { line, text: word.to_owned(), path, names, place })
}

fn path_in(word: &str, place: Place) -> Option<String> {
    let literal = match word.split_once('*') {
        Some((before, _)) => &before[..=before.rfind('/')?],
        None => word,
    };
    let has_extension = literal
        .rsplit('/')
        .next()?
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension.contains(char::is_alphabetic));
    let is_path = match literal.trim_start_matches('/') {
        "" => false,
        // `/docs` is more often a route or a slash command.
        rest if rest.len() < literal.len() && !rest.contains('/') => has_extension,
        // "and/or" is no path.
        _ if place == Place::Prose => has_extension || literal.ends_with('/'),
        rest => has_extension || rest.contains('/'),
    };
    is_path.then(|| literal.to_owned())
}

fn names_in(word: &str, place: Place) -> Vec<String> {
    let is_short_flags = word.starts_with('-') && !word.starts_with("--");
    if is_short_flags || word.contains(['*', '/', '+']) {
        return Vec::new();
    }
    let is_identifier = |part: &&str| {
        part.len() >= SHORTEST_NAME
            && part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.is_ascii()
    };
    let parts = word.split(['.', ':', '#']).map(|part| part.trim_matches('-')).filter(is_identifier);
    let names: Vec<String> = parts.map(str::to_owned).collect();
    let has_underscore = |name: &String| name.trim_matches('_').contains('_');
    let has_inner_capital = |name: &String| {
        name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    // Among other words, a name must not look like one of them. In prose, "GitHub" is such a word.
    let stands_out = match place {
        Place::Span => true,
        Place::Prose | Place::Link => names.iter().any(has_underscore),
        Place::PartOfSpan | Place::CodeBlock => {
            word.starts_with("--") || names.iter().any(|name| has_underscore(name) || has_inner_capital(name))
        }
    };
    if stands_out { names } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let shown = |mention: Mention| {
            let path = mention.path.map(|path| format!(" path {path}")).unwrap_or_default();
            format!("{}: {}{path} {}", mention.line, mention.text, mention.names.join(","))
                .trim_end()
                .to_owned()
        };
        find(text, |heading| heading.contains("Changelog")).into_iter().map(shown).collect()
    }

    #[test]
    fn paths_links_and_names_are_found_with_their_lines() {
        let text = "Call `Store::open()` and/or see src/a.rs:12, on GitHub.\n\n\
                    [The guide](docs/a%20b.md#top), [home](https://example.com/a.md) and `tests/**/*.py`.\n\n\
                    ```sh\ncargo run --dry-run MAX_SIZE\npytest t/a.py::test_b\n```\n\n<img src=\"logo.png\">\n";
        let expected = [
            "1: Store::open Store,open",
            "1: src/a.rs:12 path src/a.rs",
            "3: docs/a%20b.md#top path docs/a b.md",
            "3: tests/**/*.py path tests/",
            "6: --dry-run dry-run",
            "6: MAX_SIZE MAX_SIZE",
            "7: t/a.py::test_b path t/a.py test_b",
            "10: logo.png path logo.png",
        ];
        assert_eq!(found(text), expected);
    }

    #[test]
    fn a_comment_exempts_a_line_or_the_file() {
        let text = "`one` <!-- fieldbook: ignore -->\n`two`\n\n<!-- fieldbook: ignore, an example -->\n\n`three`\n\
                    `four` {/* fieldbook: ignore */}\n`five` is not exempt by `<!-- fieldbook: ignore-file -->`";
        assert_eq!(found(text), ["2: two two", "8: five five"]);
        assert_eq!(found("`one`\n\n<!-- fieldbook: ignore-file -->\n"), [""; 0]);
    }

    #[test]
    fn a_skipped_section_ends_at_the_next_heading_of_its_level() {
        let text = "# A\n`one`\n## Changelog\n`two`\n### 1.0\n`three`\n## Use\n`four`\n";
        assert_eq!(found(text), ["2: one one", "8: four four"]);
    }
}
