//! Symbols in files that are not parsed: a word, with the block that is indented under it.

use super::source::Source;
use super::syntax::definition::{Definition, segments};
use super::text::{extension, indentation, is_word_byte};
use crate::model::cited::LineRange;

/// The occurrences of `symbol`. All but those that look most like its definition are secondary.
pub fn occurrences(source: &Source, symbol: &str, admit: impl Fn(&Definition) -> bool) -> Vec<Definition> {
    let symbol = symbol.trim();
    let occurs = |word: &str| source.text().lines().any(|line| has_word(line, word));
    let parts = segments(symbol);
    let word = match parts.last() {
        _ if occurs(symbol) => symbol,
        Some(last) if parts.iter().all(|part| occurs(part)) => last,
        _ => return Vec::new(),
    };
    let is_prose = matches!(extension(source.path()), "md" | "markdown" | "mdx");
    let ranked: Vec<_> = (source.text().lines().zip(1..))
        .filter(|(line, _)| has_word(line, word))
        .map(|(line, number)| {
            let is_heading = is_prose && heading_level(line).is_some();
            let end = if is_heading { section_end(source, number) } else { block_end(source, number) };
            let is_comment =
                ["#", "//", "--", "/*", "*", ";"].iter().any(|mark| line.trim_start().starts_with(mark));
            let rank = (!is_heading, is_comment && !is_heading, end == number, indentation(line));
            let lines = LineRange::new(number, end);
            (
                rank,
                Definition {
                    qualified: symbol.to_owned(),
                    lines,
                    comments_start: number,
                    is_secondary: false,
                    has_errors: false,
                },
            )
        })
        .filter(|(_, found)| admit(found))
        .collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().map(|(rank, found)| Definition { is_secondary: Some(rank) != best, ..found }).collect()
}

fn has_word(line: &str, word: &str) -> bool {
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
    let is_table = |line: &str| line.starts_with('[') && line.trim_end().ends_with(']');
    let mut end = start;
    for (number, line) in filled_lines_after(source, start) {
        let first = line.trim_start();
        let is_level = indentation(line) == indentation(header);
        let continues = match is_table(header) && matches!(extension(source.path()), "toml" | "ini" | "cfg") {
            true => !is_table(line),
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
