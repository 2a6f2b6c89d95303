//! Splits C or C++ into words and punctuation, without expanding a macro or choosing a branch.

use crate::code::text::is_word_byte;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// A whole directive, literal, word, `::` or `->`, or one other character.
    pub text: &'a str,
    pub offset: usize,
    pub line: usize,
    /// The first line of the comments directly above it, or else its own.
    pub comments_start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.bytes().all(is_word_byte) && !self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Whether it is written as macros are by custom: in capitals.
    pub fn is_in_capitals(&self) -> bool {
        self.is_word() && self.text.len() > 1 && !self.text.bytes().any(|byte| byte.is_ascii_lowercase())
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut offset, mut line) = (Vec::<Token>::new(), 0, 1);
    // The first and last line of the run of comments since the last token.
    let mut comments: Option<(usize, usize)> = None;
    while offset < text.len() {
        let rest = &text[offset..];
        let comment = comment_length(rest.as_bytes());
        let piece = &rest[..comment.unwrap_or_else(|| token_length(rest))];
        let last_line = line + piece.matches('\n').count();
        let adjoining = comments.filter(|(_, last)| last + 1 >= line).map_or(line, |(first, _)| first);
        if comment.is_some() {
            let follows_code = tokens.last().is_some_and(|token| token.line == line);
            comments = (!follows_code).then_some((adjoining, last_line));
        } else if !piece.trim().is_empty() && piece != "\\" {
            tokens.push(Token { text: piece, offset, line, comments_start: adjoining });
            comments = None;
        }
        (offset, line) = (offset + piece.len(), last_line);
    }
    tokens
}

fn comment_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] => {
            Some(memchr::memchr_iter(b'\n', rest).find(|end| rest[end - 1] != b'\\').unwrap_or(rest.len()))
        }
        [b'/', b'*', inner @ ..] => {
            Some(memchr::memmem::find(inner, b"*/").map_or(rest.len(), |end| end + 4))
        }
        _ => None,
    }
}

fn token_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let run = |is_part: fn(u8) -> bool| bytes.iter().take_while(|byte| is_part(**byte)).count();
    match bytes {
        [b'#', ..] => directive_length(bytes),
        [b'"' | b'\'', ..] => quoted_length(bytes),
        [b':', b':', ..] | [b'-', b'>', ..] => 2,
        [b'0'..=b'9', ..] => run(|byte| is_word_byte(byte) || byte == b'\''),
        [first, ..] if is_word_byte(*first) => {
            let (word, after) = rest.split_at(run(is_word_byte));
            word.len() + raw_string_length(word, after).unwrap_or(0)
        }
        _ => run(|byte| byte.is_ascii_whitespace()).max(1),
    }
}

fn directive_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        at += match &bytes[at..] {
            [b'\\', b'\n', ..] => 2,
            rest @ [b'"' | b'\'', ..] => quoted_length(rest),
            rest => comment_length(rest).unwrap_or(1),
        };
    }
    at
}

/// A quote that its line does not close stands alone, as an apostrophe under `#if 0` does.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = bytes.get(at).filter(|byte| **byte != b'\n') {
        if byte == bytes[0] {
            return at + 1;
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    1
}

/// The length of `"x(...)x"` after a prefix such as `R`.
fn raw_string_length(prefix: &str, after: &str) -> Option<usize> {
    let inner = after.strip_prefix('"').filter(|_| matches!(prefix, "R" | "LR" | "uR" | "UR" | "u8R"))?;
    let delimiter = &inner[..inner.bytes().take(17).position(|byte| byte == b'(')?];
    Some(after.find(&format!("){delimiter}\""))? + delimiter.len() + 2)
}
