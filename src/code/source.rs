//! The text of one version of a file, with whatever has been worked out about it.

use std::fmt::Write;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::digest::{Digest, Sequence, Short, short};
use super::language::Language;
use super::symbols::{self, Definition};
use super::syntax::Syntax;
use crate::model::cited::LineRange;

/// A text file with LF line ends. Everything but the text is worked out when it is first needed.
#[derive(Debug)]
pub struct Source {
    path: String,
    text: String,
    /// Where each line starts, and then the length of the text.
    offsets: OnceLock<Vec<usize>>,
    lines: OnceLock<Sequence>,
    landmarks: OnceLock<Vec<Landmark>>,
    syntax: OnceLock<Option<Syntax>>,
}

/// A line that is not blank, known by what a formatter leaves of it.
#[derive(Clone, Copy, Debug)]
pub struct Landmark {
    pub line: usize,
    pub key: Short,
    /// It has a word in it, unlike a closing brace, which could be anywhere.
    pub telling: bool,
}

impl Source {
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        let mut text = String::from_utf8(bytes).unwrap_or_else(|error| escape_invalid(error.as_bytes()));
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Self {
            path: path.to_owned(),
            text,
            offsets: OnceLock::new(),
            lines: OnceLock::new(),
            landmarks: OnceLock::new(),
            syntax: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.offsets().len() - 1
    }

    /// All lines. An empty file counts as one empty line.
    pub fn whole(&self) -> LineRange {
        LineRange::new(1, self.line_count())
    }

    /// As many of these lines as there are, without the last line end.
    pub fn slice(&self, lines: LineRange) -> &str {
        let offset = |index: usize| self.offsets().get(index).copied().unwrap_or(self.text.len());
        let text = &self.text[offset(lines.start.saturating_sub(1))..offset(lines.end)];
        text.strip_suffix('\n').unwrap_or(text)
    }

    pub fn line(&self, number: usize) -> &str {
        self.slice(LineRange::new(number, number))
    }

    /// The definitions in the file, outermost first. Empty where the language is not parsed.
    pub fn definitions(&self) -> &[Definition] {
        self.syntax().map_or(&[], |syntax| &syntax.definitions)
    }

    /// The definitions that `symbol` fits best: one, unless it is unknown or ambiguous.
    pub fn find_symbol(&self, symbol: &str) -> Vec<Definition> {
        symbols::find(self, symbol, |_| true)
    }

    /// The innermost definition that holds these lines, or whose comments do.
    pub fn enclosing(&self, lines: LineRange) -> Option<&Definition> {
        self.definitions().iter().rfind(|outer| outer.with_comments().contains(lines))
    }

    /// Whether these lines and those of `other` differ in layout at most. Never where nothing is parsed.
    pub fn has_same_tokens(&self, lines: LineRange, other: &Source, other_lines: LineRange) -> bool {
        (self.syntax().zip(other.syntax()))
            .is_some_and(|(ours, theirs)| ours.tokens.digest(lines) == theirs.tokens.digest(other_lines))
    }

    /// Whether symbols are definitions here, rather than words that occur.
    pub(super) fn has_grammar(&self) -> bool {
        Language::of(&self.path).is_some_and(|language| language != Language::Json) && self.syntax().is_some()
    }

    pub(super) fn syntax(&self) -> Option<&Syntax> {
        let parse = || Syntax::parse(Language::of_text(&self.path, &self.text)?, &self.text);
        self.syntax.get_or_init(parse).as_ref()
    }

    pub(super) fn digest(&self, lines: LineRange) -> Digest {
        self.lines().digest(lines.start - 1..lines.end)
    }

    /// Wherever whole lines have this digest.
    pub(super) fn find_lines(&self, digest: Digest) -> impl Iterator<Item = LineRange> {
        self.lines().find(digest).map(|run| LineRange::new(run.start + 1, run.end))
    }

    /// The landmarks in order, between one for the start of the file and one for its end.
    pub(super) fn landmarks(&self) -> &[Landmark] {
        self.landmarks.get_or_init(|| {
            let edge = |line| Landmark { line, key: 0, telling: true };
            let mut scratch = Vec::new();
            let inner = self.text.split_terminator('\n').zip(1..).filter_map(|(text, line)| {
                let key = line_key(text.as_bytes(), &mut scratch)?;
                Some(Landmark { line, key, telling: text.bytes().any(is_word_byte) })
            });
            [edge(0)].into_iter().chain(inner).chain([edge(self.whole().end + 1)]).collect()
        })
    }

    fn offsets(&self) -> &[usize] {
        self.offsets.get_or_init(|| {
            let starts = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            let unterminated =
                (!self.text.is_empty() && !self.text.ends_with('\n')).then_some(self.text.len());
            [0].into_iter().chain(starts).chain(unterminated).collect()
        })
    }

    fn lines(&self) -> &Sequence {
        let hashes = || self.text.split_terminator('\n').map(|line| xxh3_64(line.as_bytes()));
        self.lines.get_or_init(|| Sequence::new(hashes()))
    }
}

/// The hash of a line without its spaces, quotes and separators, unless it is blank.
pub fn line_key(line: &[u8], scratch: &mut Vec<u8>) -> Option<Short> {
    let line = line.trim_ascii();
    scratch.clear();
    scratch.extend(line.iter().filter(|byte| !matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b',' | b';')));
    (!line.is_empty()).then(|| short(scratch))
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !is_word_byte(*byte)).filter(|word| !word.is_empty())
}

/// Git's own test: a NUL near the start.
pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some()
}

/// Text with CRLF turned to LF, so that clones agree whatever their `core.autocrlf`.
pub fn with_lf(bytes: Vec<u8>) -> Vec<u8> {
    if memchr::memchr(b'\r', &bytes).is_none() || is_binary(&bytes) {
        return bytes;
    }
    let is_kept = |(at, byte): &(usize, &u8)| **byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect()
}

/// Spells out each byte that is not UTF-8, so that a change to one is still a change.
fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\u{fffd}{byte:02X}");
        }
    }
    text
}
