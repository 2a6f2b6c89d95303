//! Symbols in files that are not parsed: a word, with the block that is indented under it.
//!
//! That is a guess, so all else that may belong to the definition is watched too: its reach.

use xxhash_rust::xxh3::xxh3_64;

use super::digest::Sequence;
use super::source::Source;
use super::syntax::definition::{Definition, Extent, segments};
use super::text::{extension, indentation, is_comment_line, is_word_byte};
use crate::model::cited::LineRange;

/// The occurrences of `symbol`. All but those that look most like its definition are secondary.
pub fn occurrences(source: &Source, symbol: &str, admit: impl Fn(&Definition) -> bool) -> Vec<Definition> {
    let symbol = symbol.trim();
    let Some(word) = word_for(source, symbol) else { return Vec::new() };
    let is_prose = matches!(extension(source.path()), "md" | "markdown" | "mdx");
    let ranked: Vec<_> = (source.text().lines().zip(1..))
        .filter(|(line, _)| has_word(line, word))
        .map(|(line, number)| {
            let is_heading = is_prose && heading_level(line).is_some();
            let end = if is_heading { section_end(source, number) } else { block_end(source, number) };
            let rank = (!is_heading, is_comment_line(line) && !is_heading, end == number, indentation(line));
            let lines = LineRange::new(number, end);
            (
                rank,
                Definition {
                    qualified: symbol.to_owned(),
                    lines,
                    comments_start: number,
                    is_secondary: false,
                    extent: if is_heading || is_table(source, line) {
                        Extent::Parsed
                    } else {
                        Extent::Guessed
                    },
                },
            )
        })
        .filter(|(_, found)| admit(found))
        .collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().map(|(rank, found)| Definition { is_secondary: Some(rank) != best, ..found }).collect()
}

/// All the lines that may be a part of the definition of `symbol`, in order: whatever mentions it, with
/// the block under that. A mention that is not indented further than the likeliest one reaches down to the
/// next line that starts as that one does, as the next `sub` or `function` would.
pub fn reach(source: &Source, symbol: &str) -> Vec<LineRange> {
    let Some(word) = word_for(source, symbol) else { return Vec::new() };
    let mentions = occurrences(source, symbol, |_| true);
    let Some(likeliest) = mentions.iter().find(|mention| !mention.is_secondary) else { return Vec::new() };
    let header = source.line(likeliest.lines.start);
    let mut reach: Vec<LineRange> = Vec::new();
    for mention in &mentions {
        let (start, line) = (mention.lines.start, source.line(mention.lines.start));
        if is_comment_line(line) && line != header
            || reach.last().is_some_and(|last| last.contains(mention.lines))
        {
            continue;
        }
        let is_attribute = |number: &usize| source.line(*number).trim_start().starts_with('@');
        let end = if indentation(line) > indentation(header) {
            start
        } else {
            next_like(source, start, header, word)
        };
        reach.push(LineRange::new(
            (1..start).rev().take_while(is_attribute).last().unwrap_or(start),
            end.max(mention.lines.end),
        ));
    }
    reach
}

/// The digest of the lines in the [`reach`] that are not blank.
pub fn reach_digest(source: &Source, symbol: &str) -> String {
    let lines = reach(source, symbol).into_iter().flat_map(|lines| source.slice(lines).lines());
    let hashes =
        Sequence::new(lines.filter(|line| !line.trim().is_empty()).map(|line| xxh3_64(line.as_bytes())));
    hashes.digest(0..hashes.len()).to_string()
}

/// The last line of code before the next one that reads as `header` with another word for `word`, and
/// that stands outside all brackets opened since `start`.
fn next_like(source: &Source, start: usize, header: &str, word: &str) -> usize {
    let (before, after) = header.split_once(word).unwrap_or((header, ""));
    let is_like = |line: &str| {
        let Some(rest) =
            line.strip_prefix(before).filter(|rest| rest.starts_with(|c: char| !c.is_whitespace()))
        else {
            return false;
        };
        let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_-./".contains(c));
        !before.trim().is_empty()
            || after_name.trim_start().chars().next() == after.trim_start().chars().next()
    };
    let opened = |line: &str| {
        line.matches(['(', '[', '{']).count() as isize - line.matches([')', ']', '}']).count() as isize
    };
    let (mut end, mut depth) = (start, opened(source.line(start)));
    for (number, line) in filled_lines_after(source, start).filter(|(_, line)| !is_comment_line(line)) {
        if depth <= 0 && indentation(line) <= indentation(source.line(start)) && is_like(line) {
            break;
        }
        (end, depth) = (number, depth + opened(line));
    }
    end
}

/// The symbol as it was typed if the file has that, and otherwise its last part if the file has them all.
fn word_for<'a>(source: &Source, symbol: &'a str) -> Option<&'a str> {
    let occurs = |word: &str| has_word(source.text(), word);
    if occurs(symbol) {
        return Some(symbol);
    }
    let parts = segments(symbol);
    let last = parts.last().filter(|_| parts.iter().all(|part| occurs(part)))?;
    symbol.matches(last.as_str()).next()
}

fn is_table(source: &Source, line: &str) -> bool {
    matches!(extension(source.path()), "toml" | "ini" | "cfg")
        && line.starts_with('[')
        && line.trim_end().ends_with(']')
}

pub fn has_word(line: &str, word: &str) -> bool {
    let is_edge = |byte: Option<&u8>| !byte.is_some_and(|byte| byte.is_ascii() && is_word_byte(*byte));
    let bytes = line.as_bytes();
    let stands_alone = |(at, _)| is_edge(bytes[..at].last()) && is_edge(bytes.get(at + word.len()));
    !word.is_empty() && line.match_indices(word).any(stands_alone)
}

fn heading_level(line: &str) -> Option<usize> {
    let title = line.trim_start_matches('#');
    (title.len() < line.len() && title.starts_with(' ')).then_some(line.len() - title.len())
}

fn filled_lines_after(source: &Source, start: usize) -> impl Iterator<Item = (usize, &str)> {
    let lines = (start + 1..=source.line_count()).map(|number| (number, source.line(number)));
    lines.filter(|(_, line)| !line.trim().is_empty())
}

fn section_end(source: &Source, start: usize) -> usize {
    let level = heading_level(source.line(start));
    let mut in_fence = false;
    let is_inside = |(_, line): &(usize, &str)| {
        in_fence ^= line.starts_with("```");
        in_fence || heading_level(line).is_none_or(|other| Some(other) > level)
    };
    filled_lines_after(source, start).take_while(is_inside).last().map_or(start, |(number, _)| number)
}

fn block_end(source: &Source, start: usize) -> usize {
    let header = source.line(start);
    let mut end = start;
    for (number, line) in filled_lines_after(source, start) {
        let first = line.trim_start();
        let is_level = indentation(line) == indentation(header);
        let continues = match is_table(source, header) {
            true => !is_table(source, line),
            false if is_level && first.starts_with("- ") => {
                header.trim_end().ends_with(':') && !header.trim_start().starts_with('-')
            }
            false => {
                indentation(line) > indentation(header)
                    || is_level && (first == "{" || first.starts_with(')'))
            }
        };
        if !continues {
            let closes =
                first.starts_with(['}', ']']) || matches!(first.trim_end_matches(';'), "end" | "END");
            return if is_level && closes { number } else { end };
        }
        end = number;
    }
    end
}
