//! Whether two bodies differ only as a markdown formatter makes them differ.
//!
//! Any other difference is somebody's edit and must not be lost, so this is strict: both must have the
//! same structure, words, links and code.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::read;

/// The languages in whose code blocks prettier changes spaces, quotes and separators.
const FREE_FORM_LANGUAGES: [&str; 15] = [
    "js",
    "javascript",
    "jsx",
    "mjs",
    "cjs",
    "ts",
    "typescript",
    "tsx",
    "json",
    "jsonc",
    "json5",
    "css",
    "scss",
    "less",
    "graphql",
];

#[derive(PartialEq)]
enum Piece<'a> {
    Words(String),
    Code(String),
    /// A label, its address and its title.
    Definition(String, String, String),
    Markup(Event<'a>),
}

pub fn is_same_markdown(one: &str, other: &str) -> bool {
    // A formatter that lacks an extension reads its marks as text, and escapes them.
    let github = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let dialects = [github | Options::ENABLE_FOOTNOTES, github, Options::empty()];
    one == other || dialects.into_iter().any(|dialect| pieces(one, dialect) == pieces(other, dialect))
}

fn pieces(markdown: &str, options: Options) -> Vec<Piece<'_>> {
    let parser = Parser::new_ext(markdown, options);
    let mut definitions: Vec<_> = (parser.reference_definitions().iter())
        .map(|(label, link)| {
            (
                label.to_lowercase(),
                link.dest.to_string(),
                link.title.as_deref().unwrap_or_default().to_owned(),
            )
        })
        .collect();
    definitions.sort();
    let mut pieces: Vec<Piece> = definitions
        .into_iter()
        .map(|(label, address, title)| Piece::Definition(label, address, title))
        .collect();
    let (mut text, mut language) = (String::new(), String::new());
    for event in parser {
        let markup = match event {
            Event::Text(more) | Event::Html(more) | Event::InlineHtml(more) => {
                text.push_str(&more);
                continue;
            }
            Event::SoftBreak | Event::HardBreak => {
                text.push(' ');
                continue;
            }
            Event::End(TagEnd::CodeBlock) => {
                pieces.push(Piece::Code(plain_code(&language, &std::mem::take(&mut text))));
                continue;
            }
            // A list's items are paragraphs only if there are blank lines between them.
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => None,
            Event::Start(Tag::CodeBlock(kind)) => {
                language =
                    if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
                Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language.clone().into()))))
            }
            Event::Start(Tag::Link { dest_url, title, .. }) => {
                let dest_url =
                    percent_encoding::percent_decode_str(&dest_url).decode_utf8_lossy().into_owned().into();
                Some(Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, title, id: "".into() }))
            }
            markup => Some(markup),
        };
        let words = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        text.clear();
        pieces.extend((!words.is_empty()).then_some(Piece::Words(words)));
        pieces.extend(markup.map(Piece::Markup));
    }
    pieces
}

/// Code without what a formatter of its language may choose. Indentation counts in any other language.
fn plain_code(info: &str, code: &str) -> String {
    let language = info.split_whitespace().next().unwrap_or_default();
    if FREE_FORM_LANGUAGES.contains(&language) {
        return free_form_tokens(code);
    }
    if matches!(language, "yaml" | "yml")
        && !code.contains('#')
        && let Ok(fields) = read::mapping(code, 1)
    {
        return fields.to_json();
    }
    code.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Keeps strings whole, and elsewhere a space only between two words.
fn free_form_tokens(code: &str) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut open_quote, mut previous) = (String::new(), None, ' ');
    for c in code.chars() {
        match (open_quote, c) {
            (Some(quote), _) if c == quote && previous != '\\' => {
                open_quote = None;
                tokens.push('"');
            }
            // An apostrophe in a comment opens no string.
            (Some(_), '\n') => open_quote = None,
            (Some(_), _) => tokens.push(c),
            (None, '"' | '\'') => {
                open_quote = Some(c);
                tokens.push('"');
            }
            (None, _) if c.is_whitespace() || c == ';' => {}
            (None, ')' | ']' | '}') => {
                tokens.truncate(tokens.strip_suffix(',').map_or(tokens.len(), str::len));
                tokens.push(c);
            }
            (None, _) => {
                let starts_word = is_in_word(c) && !is_in_word(previous) && tokens.ends_with(is_in_word);
                tokens.extend(starts_word.then_some(' ').into_iter().chain([c]));
            }
        }
        previous = c;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formatters_choices_are_no_difference() {
        for (ours, theirs) in [
            ("## A\ntext\n* x\n* y", "## A\n\ntext\n\n- x\n\n- y"),
            ("Title\n===\n*a* __b__ 2*3", "# Title\n\n_a_ **b** 2\\*3"),
            ("1) a\n2) b\n\n***", "1. a\n1. b\n\n______"),
            ("one  two three", "one two\nthree"),
            ("|a|b|\n|-|-|\n|1|2|", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
            ("a[^s]\n\n[^s]: A note", "a\\[^s\\]\n\n\\[^s\\]: A note"),
            ("    code", "```\ncode\n```"),
            ("```js\nf({a:'x y'})\n```", "```js\nf({\n  a: \"x y\",\n});\n```"),
            ("```yaml\na:   [1,2]\n```", "```yaml\na: [1, 2]\n```"),
        ] {
            assert!(is_same_markdown(ours, theirs), "{ours:?}");
        }
    }

    #[test]
    fn the_smallest_edits_are_a_difference() {
        for (ours, theirs) in [
            ("never", "*never*"),
            ("a b", "a\n\nb"),
            ("## A", "### A"),
            ("- a\n- b", "- a\n  - b"),
            ("- [ ] a", "- [x] a"),
            ("[a](x.md)", "[a](y.md)"),
            ("[unused]: x.md", "[unused]: y.md"),
            ("`a  b`", "`a b`"),
            ("```py\nif a:\n  b\n```", "```py\nif a:\nb\n```"),
            ("```js\nf('a b')\n```", "```js\nf('ab')\n```"),
            ("<!-- a -->", "<!-- b -->"),
        ] {
            assert!(!is_same_markdown(ours, theirs), "{ours:?}");
        }
    }
}
