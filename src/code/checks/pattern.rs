//! A regular expression that is matched against single lines, in bounded time and memory.

use std::sync::OnceLock;
use std::time::Instant;

use memchr::memmem::Finder;
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::model::{Code, Error, Result};

const MAX_PATTERN_BYTES: usize = 2000;
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// A search cannot be interrupted, and at worst takes a step for each byte of its text and each position
/// of its pattern. This many steps take a few seconds.
const MOST_STEPS_IN_ONE_SEARCH: usize = 1 << 28;
const MOST_POSITIONS: usize = 2000;
/// Whole lines are searched in blocks of about this size, and the clock is read between them.
const BLOCK_BYTES: usize = 32 << 10;

pub struct LinePattern {
    text: String,
    /// Compiling costs more than searching a few edited files, so it waits for a block that has `required`.
    regex: OnceLock<Option<Regex>>,
    /// Bytes that every match has. There may be none.
    required: Finder<'static>,
    longest_line: usize,
    /// Whether a block without a match has no line with one. `\A` and `\z` make that untrue.
    can_skip_blocks: bool,
}

/// Why a text was not searched to its end.
#[derive(Clone, Copy)]
pub enum Interrupted {
    OutOfTime,
    LineTooLong,
    PatternTooLarge,
}

impl LinePattern {
    pub fn new(pattern: &str) -> Result<Self> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(too_large(pattern));
        }
        let parsed = regex_syntax::ParserBuilder::new().multi_line(true).crlf(true).build().parse(pattern);
        let parsed = parsed.map_err(|error| not_a_pattern(pattern, &error))?;
        if has_line_end(&parsed) {
            let fact = format!("the pattern {pattern:?} has a line end, and each line is matched alone");
            return Err(Error::invalid(fact, "Match a single line; `^` and `$` stand for its ends."));
        }
        let positions = Some(positions(&parsed))
            .filter(|count| *count <= MOST_POSITIONS)
            .ok_or_else(|| too_large(pattern))?;
        Ok(Self {
            text: pattern.to_owned(),
            regex: OnceLock::new(),
            required: Finder::new(required_bytes(&parsed)).into_owned(),
            longest_line: MOST_STEPS_IN_ONE_SEARCH / positions.max(1),
            can_skip_blocks: !parsed.properties().look_set().contains_anchor_haystack(),
        })
    }

    /// Refuses a pattern that some search could not use.
    pub fn validate(pattern: &str) -> Result<()> {
        Self::new(pattern)?.regex().map(drop).map_err(|_| too_large(pattern))
    }

    fn regex(&self) -> Result<&Regex, Interrupted> {
        let compile = || {
            RegexBuilder::new(&self.text)
                .multi_line(true)
                .crlf(true)
                .size_limit(MAX_COMPILED_BYTES)
                .build()
                .ok()
        };
        self.regex.get_or_init(compile).as_ref().ok_or(Interrupted::PatternTooLarge)
    }

    pub fn count(&self, text: &str, deadline: Instant) -> Result<u32, Interrupted> {
        let mut count = 0;
        self.each_match(text, deadline, |_| count += 1).map(|()| count)
    }

    /// The numbers of the first `most` matching lines.
    pub fn first_lines(&self, text: &str, most: usize, deadline: Instant) -> Vec<usize> {
        let mut starts = Vec::new();
        // The lines that were found before an interruption are still right.
        let _ =
            self.each_match(text, deadline, |start| starts.extend((starts.len() < most).then_some(start)));
        starts
            .iter()
            .map(|&start| memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1)
            .collect()
    }

    /// Calls `found` with the offset of each matching line.
    fn each_match(
        &self,
        text: &str,
        deadline: Instant,
        mut found: impl FnMut(usize),
    ) -> Result<(), Interrupted> {
        let mut start = 0;
        while start < text.len() {
            let least = text.len().min(start + BLOCK_BYTES);
            let end =
                memchr::memchr(b'\n', &text.as_bytes()[least..]).map_or(text.len(), |at| least + at + 1);
            let block = &text[start..end];
            if Instant::now() >= deadline {
                return Err(Interrupted::OutOfTime);
            }
            if block.len() > self.longest_line {
                return Err(Interrupted::LineTooLong);
            }
            if self.required.find(block.as_bytes()).is_some()
                && (!self.can_skip_blocks || self.regex()?.is_match(block))
            {
                for line in block.split_inclusive('\n') {
                    if self.regex()?.is_match(line.trim_end_matches(['\n', '\r'])) {
                        found(start);
                    }
                    start += line.len();
                }
            }
            start = end;
        }
        Ok(())
    }
}

pub fn too_large(pattern: &str) -> Error {
    let hint = "Use a shorter one, with `+` or `*` in place of large counts, or split the check.";
    Error::new(Code::LimitExceeded, format!("the pattern `{pattern:.80}` is too large"), hint)
}

/// The longest literal that no match can do without.
fn required_bytes(hir: &Hir) -> &[u8] {
    match hir.kind() {
        HirKind::Literal(literal) => &literal.0,
        HirKind::Capture(group) => required_bytes(&group.sub),
        HirKind::Concat(parts) => {
            parts.iter().map(required_bytes).max_by_key(|bytes| bytes.len()).unwrap_or_default()
        }
        _ => &[],
    }
}

fn not_a_pattern(pattern: &str, error: &regex_syntax::Error) -> Error {
    let cause = match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    };
    let hint = "Put `\\` before any of `()[]{}.*+?|^$` that stands for itself. There is no look-around and no \
                back-reference.";
    Error::invalid(format!("the pattern `{pattern}` is no regular expression: {cause}"), hint)
}

/// How many characters the pattern has once its counted repetitions are written out.
fn positions(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(repeated) => {
            positions(&repeated.sub).saturating_mul(repeated.max.unwrap_or(repeated.min).max(1) as usize)
        }
        kind => kind.subs().iter().map(positions).reduce(usize::saturating_add).unwrap_or(1),
    }
}

fn has_line_end(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n') || literal.0.ends_with(b"\r"),
        kind => kind.subs().iter().any(has_line_end),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn blocks_give_the_count_of_a_search_line_by_line() {
        let (mut random, deadline) =
            (fastrand::Rng::with_seed(15), Instant::now() + Duration::from_secs(600));
        let pieces = ["a", "b", "é", " ", "\n", "\r\n", "ab\n"];
        for size in [0, 1, 5, 60_000] {
            let text: String = (0..size).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for pattern in
                ["^$", r"a\s+b", "[^a]b$", r"\Aab\z", "éé ", "^", "(ab )?b", "(?i)AB", "(éa)|b", "(ab)+ (éé)"]
            {
                let plain = Regex::new(pattern).unwrap();
                let expected = text.lines().filter(|line| plain.is_match(line)).count();
                let count = LinePattern::new(pattern).unwrap().count(&text, deadline).ok();
                assert_eq!(count, Some(expected as u32), "{pattern} in {size} pieces");
            }
        }
    }

    #[test]
    fn a_search_past_its_deadline_gives_no_count() {
        let count = LinePattern::new("a").unwrap().count("a\n", Instant::now());
        assert!(matches!(count, Err(Interrupted::OutOfTime)));
    }
}
