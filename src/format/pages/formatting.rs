//! Whether a page says what we would write, whatever a markdown formatter has made of it.
//!
//! A page is reduced to its words, signs and link targets. That leaves out wrapping, escapes, the marks of
//! lists and emphasis, and the padding of tables. Tables are read as plain text, as some formatters read them.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use crate::format::encoding;

/// What formatters of source code add and drop. Prettier runs one on each code block whose language it knows.
const CODE_PUNCTUATION: &str = ";,'\"`(){}|\\";

/// Whether the file that holds `found` says what the page `text` says, formatting aside.
pub fn is_same_page(found: &[u8], text: &str) -> bool {
    found == text.as_bytes() || encoding::decode(found).is_ok_and(|found| content(&found) == content(text))
}

/// Whether the first line of the file that holds `found` is the heading `title`, formatting aside.
pub fn has_title(found: &[u8], title: &str) -> bool {
    encoding::decode(found)
        .is_ok_and(|found| content(found.lines().next().unwrap_or_default()) == content(title))
}

/// The tokens of a page, with a space after each.
fn content(page: &str) -> String {
    tokens_of(page, |tokens, language, code| match language {
        "md" | "markdown" | "mdx" => tokens.push_str(&tokens_of(code, push_code)),
        _ => push_code(tokens, language, code),
    })
}

/// `push_quoted` is given each code block that names its language.
fn tokens_of(page: &str, push_quoted: fn(&mut String, &str, &str)) -> String {
    let (mut tokens, mut block, mut language) = (String::new(), String::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                block.push_str(&text);
            }
            // A linter puts brackets around a bare address, which is then its own text.
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                block.extend([" ", &*percent_decode_str(&dest_url).decode_utf8_lossy(), " "]);
            }
            Event::SoftBreak | Event::HardBreak => block.push(' '),
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            boundary => {
                match language.as_str() {
                    "" => push_prose(&mut tokens, &block),
                    language => push_quoted(&mut tokens, language, &block),
                }
                block.clear();
                language = match boundary {
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => name.into_string(),
                    _ => String::new(),
                };
            }
        }
    }
    tokens
}

fn push_prose(tokens: &mut String, text: &str) {
    let is_table_rule = |cell: &&str| cell.chars().all(|c| matches!(c, '-' | ':' | ' '));
    for cell in text.split('|').filter(|cell| !is_table_rule(cell)) {
        split(cell, |c| c.is_ascii_alphanumeric()).for_each(|token| tokens.extend([token, " "]));
    }
}

fn push_code(tokens: &mut String, language: &str, code: &str) {
    let mut code = code.to_lowercase();
    if matches!(language, "html" | "htm" | "vue") {
        // `<br>` and `<br />` are one tag.
        code = code.replace("/>", ">");
    }
    for word in split(&code, |c| c.is_ascii_alphanumeric() || c == '.') {
        // `.50em` and `0.5em` are one value.
        let number = word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        if let Ok(value) = number.parse::<f64>() {
            tokens.extend([&value.to_string(), &word[number.len()..], " "]);
            continue;
        }
        let kept = split(word, |c| c != '.').filter(|token| !CODE_PUNCTUATION.contains(token));
        kept.for_each(|token| tokens.extend([token, " "]));
    }
}

/// Each run of word characters, and each other character that is no space. Formatters put spaces and
/// line breaks between the characters of scripts that have none.
fn split(mut text: &str, is_word: fn(char) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let first = text.chars().next()?;
        let end = text.find(|c| !is_word(c)).unwrap_or(text.len()).max(first.len_utf8());
        let (token, rest) = text.split_at(end);
        text = rest;
        Some(token)
    })
}
