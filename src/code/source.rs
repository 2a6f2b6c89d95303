//! The text of one version of a file, with whatever has been worked out about it.

use std::fmt::Write;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::digest::{Digest, Sequence, ShortHash};
use super::languages::data_reader;
use super::syntax::Syntax;
use super::syntax::definition::Definition;
use super::syntax::language::Language;
use super::text::{is_word_byte, line_key};
use crate::model::cited::LineRange;

/// A text file with LF line ends. Everything but the text is worked out when it is first needed.
#[derive(Debug)]
pub struct Source {
    path: String,
    text: String,
    /// Where each line starts, and then the length of the text.
    offsets: OnceLock<Vec<usize>>,
    lines: OnceLock<Sequence>,
    keyed_lines: OnceLock<Vec<KeyedLine>>,
    syntax: OnceLock<Option<Syntax>>,
    keys: OnceLock<Option<Vec<Definition>>>,
}

/// A line that is not blank, with a hash of what a formatter leaves of it.
#[derive(Clone, Copy, Debug)]
pub struct KeyedLine {
    pub line: usize,
    pub key: ShortHash,
    /// It has a word in it, unlike a closing brace, which could be anywhere.
    pub has_word: bool,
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
            keyed_lines: OnceLock::new(),
            syntax: OnceLock::new(),
            keys: OnceLock::new(),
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
        Language::of(&self.path).is_some_and(|language| language.rules.has_definitions())
            && self.syntax().is_some()
    }

    pub(super) fn syntax(&self) -> Option<&Syntax> {
        let parse = || Syntax::parse(Language::of_text(&self.path, &self.text)?, &self.text);
        self.syntax.get_or_init(parse).as_ref()
    }

    /// `None` unless it is a valid data file.
    pub(super) fn keys(&self) -> Option<&[Definition]> {
        self.keys.get_or_init(|| Some(data_reader(&self.path)?(&self.text)?.keys())).as_deref()
    }

    pub(super) fn digest(&self, lines: LineRange) -> Digest {
        self.lines().digest(lines.start - 1..lines.end)
    }

    /// Wherever whole lines have this digest.
    pub(super) fn find_lines(&self, digest: Digest) -> impl Iterator<Item = LineRange> {
        self.lines().find(digest).map(|run| LineRange::new(run.start + 1, run.end))
    }

    /// The lines that are not blank, in order, between one for the start of the file and one for its end.
    pub(super) fn keyed_lines(&self) -> &[KeyedLine] {
        self.keyed_lines.get_or_init(|| {
            let edge = |line| KeyedLine { line, key: 0, has_word: true };
            let mut scratch = Vec::new();
            let inner = self.text.split_terminator('\n').zip(1..).filter_map(|(text, line)| {
                let key = line_key(text.as_bytes(), &mut scratch)?;
                Some(KeyedLine { line, key, has_word: text.bytes().any(is_word_byte) })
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
