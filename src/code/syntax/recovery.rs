//! Finds the functions that a syntax error hides, in languages that start each with a keyword.
//!
//! One construct that a grammar does not know can cost it the rest of a class. Each function is then cut
//! out by its indentation and parsed alone.

use super::definition::{Definition, Extent, segments};
use super::language::{Keywords, Parse};
use crate::code::text::{indentation, is_word_byte};
use crate::model::cited::LineRange;

/// Adds to `definitions` what they lack, and replaces those that were cut short or lost their type.
pub fn recover(definitions: &mut Vec<Definition>, keywords: Keywords, text: &str, parse: &mut Parse) {
    let lines: Vec<&str> = text.lines().collect();
    // The types that are open, each with its last line.
    let mut types: Vec<(&str, usize)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut words = line.split_whitespace().skip_while(|word| is_modifier(word, keywords));
        let Some(keyword) = words.next().filter(|word| keywords.has(word)) else { continue };
        let span = block(&lines, index);
        types.retain(|(_, end)| *end > index);
        let scope: String = types.iter().map(|(name, _)| format!("{name}::")).collect();
        let (name, extent) = match words.next() {
            Some(next) if keyword != keywords.function && next != keywords.function => {
                let name = &next[..next.bytes().take_while(|byte| is_word_byte(*byte)).count()];
                types.extend((!name.is_empty()).then_some((name, span.end)));
                (name.to_owned(), Extent::Guessed)
            }
            _ => {
                let alone = parse(&(lines[index..span.end].join("\n") + "\n")).unwrap_or_default();
                match alone.into_iter().find(|found| found.lines == LineRange::new(1, span.end - index)) {
                    Some(found) => (found.qualified, found.extent),
                    None => {
                        let head =
                            line.split_once(keywords.function).and_then(|(_, rest)| rest.split('(').next());
                        (segments(head.unwrap_or_default()).join("::"), Extent::Guessed)
                    }
                }
            }
        };
        let qualified = format!("{scope}{name}");
        let found =
            Definition { qualified, lines: span, comments_start: span.start, is_secondary: false, extent };
        let is_it = |known: &Definition| {
            known.name() == found.name() && known.lines.start <= index + 1 && known.lines.start >= span.start
        };
        let is_whole =
            |known: &Definition| known.lines.end >= span.end && known.qualified.starts_with(&scope);
        if !name.is_empty() && !definitions.iter().any(|known| is_it(known) && is_whole(known)) {
            definitions.retain(|known| !is_it(known));
            definitions.push(found);
        }
    }
}

fn is_modifier(word: &str, keywords: Keywords) -> bool {
    !keywords.has(word) && (word.starts_with('@') || word.bytes().all(|byte| byte.is_ascii_lowercase()))
}

/// The declaration on the line at `index`, with the annotations above it and the indented lines below.
fn block(lines: &[&str], index: usize) -> LineRange {
    let margin = indentation(lines[index]);
    let mut start = index;
    for (above, line) in lines[..index].iter().enumerate().rev() {
        let is_argument = indentation(line) > margin || line.trim() == ")";
        match line.trim_start() {
            code if code.starts_with('@') && !is_argument && !code.contains(['{', '=']) => start = above,
            code if is_argument && !code.is_empty() => {}
            _ => break,
        }
    }
    let mut end = index;
    for (below, line) in lines.iter().enumerate().skip(index + 1).filter(|(_, line)| !line.trim().is_empty())
    {
        let continues = line.trim_start().starts_with([')', '{', '}']) || line.contains(" constructor(");
        if indentation(line) < margin || indentation(line) == margin && !continues {
            break;
        }
        end = below;
    }
    LineRange::new(start + 1, end + 1)
}
