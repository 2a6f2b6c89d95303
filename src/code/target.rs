//! Cited code as something to look for: its marks, and how well a place fits them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::digest::{Digest, ShortHash, read_short_hashes, short_hash, write_short_hashes};
use super::source::{KeyedLine, Source};
use super::syntax::definition::{Definition, Extent};
use super::syntax::language::Language;
use super::text::{indentation, words};
use super::{first_release, nearby, symbols, unparsed};
use crate::model::cited::{LineRange, Marks, Twins};

/// How many lines are remembered on each side.
const CONTEXT: usize = 4;
/// How many of its longest words a citation is sought by.
const KEYWORDS: usize = 12;

/// The fit of one neighbouring line that has words and is where it was.
pub const NEIGHBOUR: u32 = 4;
/// The fit of standing in the same definition, which outweighs all neighbours together.
pub const SAME_SCOPE: u32 = 40;

pub struct Target<'a> {
    pub marks: &'a Marks,
    pub text: Option<&'a str>,
    pub lines: Digest,
    tokens: Option<Digest>,
    edges: Vec<ShortHash>,
    pub before: Vec<ShortHash>,
    pub after: Vec<ShortHash>,
    pub keywords: Vec<ShortHash>,
}

/// A place that holds the cited code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occurrence {
    pub lines: LineRange,
    /// Byte for byte, and not only token for token.
    pub verbatim: bool,
    pub fit: u32,
}

/// The marks of some lines of `source`, or of all of it. `definition` is given when all of one is cited.
pub fn mark(
    source: &Source,
    lines: Option<LineRange>,
    definition: Option<&Definition>,
    keeps_text: bool,
) -> Marks {
    let span = lines.unwrap_or(source.whole());
    let tokens = source.syntax().map(|syntax| &syntax.tokens);
    let mut marks = Marks {
        lines: source.digest(span).to_string(),
        tokens: tokens.map(|tokens| tokens.digest(span).to_string()).unwrap_or_default(),
        words: if keeps_text { String::new() } else { write_short_hashes(keywords(source.slice(span))) },
        ..Marks::default()
    };
    let Some(lines) = lines else { return marks };
    let (above, below) = around(source, lines);
    marks.before = write_short_hashes(above.iter().rev().take(CONTEXT).map(|keyed| keyed.key));
    marks.after = write_short_hashes(below.iter().take(CONTEXT).map(|keyed| keyed.key));
    marks.nearby = nearby::hashes(source, lines);
    marks.definition = definition.is_some();
    marks.scope =
        definition.or(source.enclosing(lines)).map(|scope| scope.qualified.clone()).unwrap_or_default();
    if let Some(tokens) = tokens.filter(|_| definition.is_none()) {
        marks.edges = write_short_hashes(tokens.edges(lines));
        marks.quoted = tokens.is_quoted(lines.start);
    }
    if let Some(definition) = definition {
        match definition.extent {
            Extent::Guessed => marks.reach = unparsed::reach_digest(source, &marks.scope),
            Extent::Key(value) => marks.value = format!("{value:x}"),
            Extent::Parsed | Extent::Recovered => {}
        }
        first_release::label(&mut marks, source, definition);
    }
    let mut others = Target::new(&marks, None).map(|target| target.occurrences(source)).unwrap_or_default();
    others.retain(|other| other.lines != lines);
    marks.twins = others.iter().map(|twin| twin.fit).max().map(|fit| Twins {
        count: others.len(),
        above: others.iter().filter(|twin| twin.lines < lines).count(),
        fit,
    });
    marks
}

impl<'a> Target<'a> {
    /// `None` if the marks cannot be read, as those of a later release might not be.
    pub fn new(marks: &'a Marks, text: Option<&'a str>) -> Option<Self> {
        Some(Self {
            marks,
            text,
            lines: Digest::parse(marks.lines_digest())?,
            tokens: Digest::parse(&marks.tokens).filter(|tokens| tokens.len > 0),
            edges: read_short_hashes(&marks.edges),
            before: read_short_hashes(&marks.before),
            after: read_short_hashes(&marks.after),
            keywords: text.map_or_else(|| read_short_hashes(&marks.words), keywords),
        })
    }

    /// Whether these lines hold the cited code, and if so whether verbatim.
    pub fn is_at(&self, source: &Source, lines: LineRange) -> Option<bool> {
        let verbatim =
            source.digest(lines) == self.lines && self.text.is_none_or(|text| text == source.slice(lines));
        let same_tokens =
            || source.syntax().is_some_and(|syntax| Some(syntax.tokens.digest(lines)) == self.tokens);
        (verbatim || same_tokens()).then_some(verbatim)
    }

    /// Every place in `source` that holds the cited code, from the top.
    pub fn occurrences(&self, source: &Source) -> Vec<Occurrence> {
        if self.marks.definition {
            let occurrence = |found: Definition| {
                let verbatim = match found.extent {
                    Extent::Key(value) => (format!("{value:x}") == self.marks.value)
                        .then(|| source.digest(found.lines) == self.lines)?,
                    _ => self.is_at(source, found.lines).filter(|_| !is_cut_short(source, found.lines))?,
                };
                Some(Occurrence { lines: found.lines, verbatim, fit: self.definition_fit(source, &found) })
            };
            let mut found: Vec<_> = self.namesakes(source).into_iter().filter_map(occurrence).collect();
            found.dedup_by_key(|occurrence| occurrence.lines);
            return found;
        }
        let tokens = source.syntax().map(|syntax| &syntax.tokens);
        let is_as_live = |lines: &LineRange| {
            self.marks.tokens.is_empty()
                || tokens.is_none_or(|tokens| tokens.is_quoted(lines.start) == self.marks.quoted)
        };
        let verbatim: Vec<LineRange> = source.find_lines(self.lines).filter(is_as_live).collect();
        let is_new = |lines: &LineRange| {
            let next = verbatim.partition_point(|other| other.end < lines.end);
            !verbatim.get(next).is_some_and(|other| other.contains(*lines))
        };
        let reformatted = tokens.zip(self.tokens).map(|(tokens, digest)| tokens.find(digest, &self.edges));
        let scopes = self.scopes(source);
        let mut found: Vec<Occurrence> = (verbatim.iter().map(|lines| (*lines, true)))
            .chain(reformatted.into_iter().flatten().filter(is_new).map(|lines| (lines, false)))
            .map(|(lines, verbatim)| Occurrence {
                lines,
                verbatim,
                fit: self.fit_within(source, &scopes, lines) + u32::from(verbatim),
            })
            .collect();
        found.sort_by_key(|occurrence| occurrence.lines);
        found
    }

    pub fn namesakes(&self, source: &Source) -> Vec<Definition> {
        symbols::namesakes(source, self.marks)
    }

    /// How much the surroundings of these lines are like those of the citation.
    pub fn fit(&self, source: &Source, lines: LineRange) -> u32 {
        self.fit_within(source, &self.scopes(source), lines)
    }

    /// The definitions with the name of the one that held the citation.
    pub fn scopes(&self, source: &Source) -> Vec<LineRange> {
        source
            .definitions()
            .iter()
            .filter(|found| found.qualified == self.marks.scope)
            .map(Definition::with_comments)
            .collect()
    }

    fn fit_within(&self, source: &Source, scopes: &[LineRange], lines: LineRange) -> u32 {
        self.neighbour_fit(source, lines)
            + SAME_SCOPE * u32::from(scopes.iter().any(|scope| scope.contains(lines)))
    }

    pub fn definition_fit(&self, source: &Source, found: &Definition) -> u32 {
        self.neighbour_fit(source, found.lines) + SAME_SCOPE * u32::from(found.qualified == self.marks.scope)
    }

    pub fn neighbour_fit(&self, source: &Source, lines: LineRange) -> u32 {
        let (above, below) = around(source, lines);
        side_fit(&self.before, above.iter().rev()) + side_fit(&self.after, below.iter())
    }

    /// Whether the nearest line on each side is what it was.
    pub fn has_same_neighbours(&self, source: &Source, lines: LineRange) -> bool {
        let (above, below) = around(source, lines);
        let key = |keyed: &KeyedLine| keyed.key;
        above.last().map(key) == self.before.first().copied()
            && below.first().map(key) == self.after.first().copied()
    }

    /// How many bytes of words the cited text has: the more, the less likely a copy is chance.
    pub fn word_bytes(&self) -> usize {
        self.text.map_or(usize::MAX, |text| words(text).map(<[u8]>::len).sum())
    }

    /// The share of words that `other` has in common with the cited text, from 0 to 1.
    pub fn similarity(&self, other: &str) -> f32 {
        let mut theirs: HashMap<ShortHash, usize> = HashMap::new();
        words(other).for_each(|word| *theirs.entry(short_hash(word)).or_default() += 1);
        let Some(text) = self.text else {
            let found = self.keywords.iter().filter(|keyword| theirs.contains_key(keyword)).count();
            return found as f32 / self.keywords.len().max(1) as f32;
        };
        let total = theirs.values().sum::<usize>() + words(text).count();
        let is_shared = |word: &&[u8]| {
            theirs.get_mut(&short_hash(word)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        2.0 * words(text).filter(is_shared).count() as f32 / total.max(1) as f32
    }
}

/// How well the lines on one side, nearest first, match those that were there.
pub fn side_fit<'a>(remembered: &[ShortHash], present: impl Iterator<Item = &'a KeyedLine> + Clone) -> u32 {
    let fit = |(offset, key): (usize, &ShortHash)| match present.clone().nth(offset) {
        Some(same) if same.key == *key => {
            if same.has_word {
                NEIGHBOUR
            } else {
                1
            }
        }
        _ if present.clone().take(2 * CONTEXT).any(|near| near.has_word && near.key == *key) => NEIGHBOUR / 2,
        _ => 0,
    };
    remembered.iter().take(CONTEXT).enumerate().map(fit).sum()
}

fn around(source: &Source, lines: LineRange) -> (&[KeyedLine], &[KeyedLine]) {
    let all = source.keyed_lines();
    let first_from = |line| all.partition_point(|keyed| keyed.line < line);
    (&all[..first_from(lines.start)], &all[first_from(lines.end + 1)..])
}

/// Whether a syntax error made the parser end a definition before its indentation does, where that counts.
pub fn is_cut_short(source: &Source, lines: LineRange) -> bool {
    let mut below = around(source, lines).1.iter().map(|keyed| source.line(keyed.line));
    Language::of(source.path()).is_some_and(|language| language.rules.is_indentation_sensitive())
        && source.syntax().is_some_and(|syntax| syntax.has_errors)
        && below
            .find(|line| !line.trim_start().starts_with('#'))
            .is_some_and(|next| indentation(next) > indentation(source.line(lines.start)))
}

fn keywords(text: &str) -> Vec<ShortHash> {
    let mut longest: Vec<&[u8]> = words(text).collect();
    longest.sort_unstable_by_key(|word| (Reverse(word.len()), *word));
    longest.dedup();
    longest.into_iter().take(KEYWORDS).map(short_hash).collect()
}
