//! Which lines of a file a citation means, or why it means none.

use super::source::Source;
use super::syntax::definition::{Definition, Extent, segments};
use super::text::words;
use super::{excerpt, overloads, symbols};
use crate::model::cited::{Citation, LineRange};
use crate::model::{Code, Error, Result, near_misses, offenders, suggest};

/// The part of a file that a citation means. `definition` is set when it is all of one.
#[derive(Default)]
pub struct Span {
    pub lines: Option<LineRange>,
    pub definition: Option<Definition>,
}

pub fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The narrowest of the range, the symbol and the excerpt. Each may settle which the others mean.
pub fn resolve(source: &Source, citation: &Citation) -> Result<Span> {
    let (range, quote) = (citation.line_range, given(&citation.excerpt));
    if let Some(range) = range.filter(|range| range.end > source.line_count()) {
        let message =
            format!("{} has {} lines, so {range} is not inside it", source.path(), source.line_count());
        return Err(Error::new(
            Code::RangeOutOfBounds,
            message,
            "Read the file again, and cite lines that it has.",
        ));
    }
    let mut definition =
        given(&citation.symbol).map(|symbol| one_definition(source, symbol, range, quote)).transpose()?;
    if definition.as_ref().is_some_and(|found| is_word(source, found)) && (range.is_some() || quote.is_some())
    {
        definition = None;
    }
    let mut lines = [definition.as_ref().map(|found| found.lines), range]
        .into_iter()
        .flatten()
        .min_by_key(|lines| lines.count());
    if let Some(quote) = quote {
        let region = range.or(definition.as_ref().map(Definition::with_comments));
        let quoted = one_excerpt(source, region, quote)?;
        if let Some(found) = definition.as_ref().filter(|found| !found.with_comments().overlaps(quoted)) {
            let message = format!(
                "the excerpt is at {quoted} of {}, outside {} ({})",
                source.path(),
                found.qualified,
                found.lines
            );
            return Err(Error::new(
                Code::ExcerptNotFound,
                message,
                "Quote from inside the symbol, or leave the symbol out.",
            ));
        }
        lines = Some(quoted);
    }
    Ok(Span { lines, definition: definition.filter(|found| Some(found.lines) == lines) })
}

/// Whether the symbol was found as a word of a file that is not parsed.
fn is_word(source: &Source, found: &Definition) -> bool {
    !source.has_grammar() && !matches!(found.extent, Extent::Key(_))
}

fn one_definition(
    source: &Source,
    symbol: &str,
    range: Option<LineRange>,
    quote: Option<&str>,
) -> Result<Definition> {
    let path = source.path();
    let name = |all: &[Definition], one: &Definition| match all
        .iter()
        .filter(|other| other.qualified == one.qualified)
        .count()
    {
        1 => one.qualified.clone(),
        _ => overloads::signature(source, one),
    };
    let listed = |all: &[Definition]| {
        offenders(&all.iter().map(|one| format!("{} ({})", name(all, one), one.lines)).collect::<Vec<_>>())
    };
    let anywhere = source.find_symbol(symbol);
    if anywhere.is_empty() {
        return Err(symbol_not_found(source, symbol));
    }
    if is_word(source, &anywhere[0]) {
        return Ok(anywhere[0].clone());
    }
    let is_in_range = |found: &Definition| range.is_none_or(|range| found.with_comments().overlaps(range));
    let has_quote = |found: &Definition| {
        quote.is_none_or(|quote| !excerpt::find(source, found.with_comments(), quote).is_empty())
    };
    let mut found = symbols::find(source, symbol, |found| is_in_range(found) && has_quote(found));
    let lacks_quote = found.is_empty();
    if lacks_quote {
        found = symbols::find(source, symbol, is_in_range);
    }
    match found.len() {
        // In a data file the lines may only mention the key, and then they alone are cited.
        0 if !source.has_grammar() => Ok(Definition { extent: Extent::Guessed, ..anywhere[0].clone() }),
        0 => Err(Error::new(
            Code::SymbolNotFound,
            format!("{symbol} is not defined in those lines of {path}, but at: {}", listed(&anywhere)),
            "Correct `line_range`, or leave it out to cite the whole definition.",
        )),
        1 => Ok(found.remove(0)),
        _ if lacks_quote => Ok(found.remove(0)),
        count => Err(Error::new(
            Code::SymbolAmbiguous,
            format!("{path} has {count} definitions of {symbol}: {}", listed(&found)),
            "Qualify the symbol, give its parameters, or add the `line_range` of the one that you mean.",
        )),
    }
}

fn symbol_not_found(source: &Source, symbol: &str) -> Error {
    let path = source.path();
    if let Some(keys) = source.keys() {
        let known = keys.iter().map(|key| key.qualified.as_str()).take(20_000);
        let hint = suggest(symbol, known, "Give a key with dots between its parts, or cite lines.");
        return Error::new(Code::SymbolNotFound, format!("{path} has no key {symbol}"), hint);
    }
    if !source.has_grammar() {
        let mut known: Vec<&str> = words(source.text())
            .filter_map(|word| str::from_utf8(word).ok())
            .filter(|word| word.len() < 80)
            .collect();
        known.sort_unstable();
        known.dedup();
        let hint = suggest(symbol, known, "Name something that the file holds, or cite lines.");
        return Error::new(Code::SymbolNotFound, format!("{symbol} does not occur in {path}"), hint);
    }
    let typed = segments(symbol).pop().unwrap_or_default();
    let near = near_misses(&typed, source.definitions().iter().map(Definition::name));
    let qualified =
        near.iter().flat_map(|name| source.definitions().iter().filter(move |found| found.name() == name));
    let mut qualified: Vec<&str> = qualified.map(|found| found.qualified.as_str()).take(5).collect();
    qualified.dedup();
    let advice = match source.syntax().is_some_and(|syntax| syntax.has_errors) {
        true => "Part of the file does not parse; `line_range` or `excerpt` can cite that part.",
        false => "To cite a use of it, give `line_range` or `excerpt` instead.",
    };
    let hint = if qualified.is_empty() {
        advice.to_owned()
    } else {
        format!("Did you mean {}? {advice}", qualified.join(" or "))
    };
    Error::new(Code::SymbolNotFound, format!("{path} has no definition of {symbol}"), hint)
}

fn one_excerpt(source: &Source, region: Option<LineRange>, quote: &str) -> Result<LineRange> {
    let place = region.map_or(source.path().to_owned(), |region| format!("{}:{region}", source.path()));
    match excerpt::find(source, region.unwrap_or(source.whole()), quote).as_slice() {
        [lines] => Ok(*lines),
        [] => {
            let elsewhere = excerpt::find(source, source.whole(), quote);
            let hint = match excerpt::nearest_line(source, quote) {
                _ if !elsewhere.is_empty() => {
                    format!("It is elsewhere in the file: cite `line_range` {}.", offenders(&elsewhere))
                }
                Some(line) => {
                    format!("Line {line} is the closest. Read the file again, and quote it exactly.")
                }
                None => "Read the file again, and quote it exactly; `...` stands for a gap.".to_owned(),
            };
            Err(Error::new(Code::ExcerptNotFound, format!("the excerpt is not in {place}"), hint))
        }
        several => Err(Error::new(
            Code::ExcerptAmbiguous,
            format!("the excerpt occurs {} times in {place}, at lines {}", several.len(), offenders(several)),
            "Quote more of it, or add the `line_range` or `symbol` that you mean.",
        )),
    }
}
