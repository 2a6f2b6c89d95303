//! The definitions in a file, and which of them a typed name means.

mod outline;
mod plain;
mod rules;

use super::source::Source;
use crate::model::cited::LineRange;
pub use outline::Outline;

/// Something that a file gives a name to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The names of what holds it and then its own, joined by `::`.
    pub qualified: String,
    /// With its attributes and decorators, but not the comments above.
    pub lines: LineRange,
    /// Where the comments above it start.
    pub(super) lead: usize,
    /// A prototype, field or variant, which yields to a full definition of the same name.
    pub(super) minor: bool,
    /// Part of it did not parse.
    pub(super) broken: bool,
}

impl Definition {
    pub fn name(&self) -> &str {
        last_segment(&self.qualified)
    }

    /// Its lines and the comments above them.
    pub fn with_comments(&self) -> LineRange {
        LineRange::new(self.lead, self.lines.end)
    }
}

pub fn last_segment(qualified: &str) -> &str {
    qualified.rsplit("::").next().unwrap_or(qualified)
}

/// The parts of a name qualified with `::` or `.`, without generics or parameters.
pub fn segments(symbol: &str) -> Vec<String> {
    let (qualifier, operator) = match symbol.find("operator") {
        Some(at) if !symbol[at + 8..].starts_with(|c: char| c.is_alphanumeric() || c == '_') => {
            symbol.split_at(at)
        }
        _ => (symbol, ""),
    };
    let mut depth = 0_usize;
    let outside_brackets = |c: &char| {
        let was = depth;
        match c {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was == 0 && depth == 0
    };
    let bare: String = qualifier.chars().filter(outside_brackets).collect();
    let parts =
        bare.split([':', '.']).map(|part| part.trim().trim_matches(['*', '&', '"', '\'', '!']).to_owned());
    let operator = operator.split_whitespace().collect();
    parts.chain([operator]).filter(|part| !part.is_empty()).collect()
}

/// Of the definitions that `admit` lets through, those that `symbol` fits best.
pub(super) fn find(source: &Source, symbol: &str, admit: impl Fn(&Definition) -> bool) -> Vec<Definition> {
    if !source.has_grammar() {
        return plain::occurrences(source, symbol, admit).into_iter().filter(|found| !found.minor).collect();
    }
    let typed = segments(symbol);
    let mut typed = typed.as_slice();
    loop {
        let found = best_fits(source.definitions().iter().filter(|found| admit(found)), typed);
        match typed {
            [module, rest @ ..] if found.is_empty() && names_module(source.path(), module) => typed = rest,
            _ => return found,
        }
    }
}

/// Whether a leading qualifier only says which file is meant, as in `crate::store::open`.
fn names_module(path: &str, qualifier: &str) -> bool {
    matches!(qualifier, "crate" | "self" | "super") || path.split(['/', '.']).any(|part| part == qualifier)
}

fn best_fits<'a>(definitions: impl Iterator<Item = &'a Definition>, typed: &[String]) -> Vec<Definition> {
    let Some((name, qualifiers)) = typed.split_last() else { return Vec::new() };
    let looseness = |found: &Definition| {
        let mut holders = found.qualified.rsplit_once("::").map_or("", |(holders, _)| holders).split("::");
        let fits = qualifiers.iter().all(|qualifier| holders.any(|holder| holder == qualifier));
        fits.then(|| (found.qualified.split("::").count() > typed.len(), found.minor))
    };
    let fitting: Vec<_> = definitions
        .filter(|found| found.name() == name)
        .filter_map(|found| Some((looseness(found)?, found)))
        .collect();
    let best = fitting.iter().map(|(looseness, _)| *looseness).min();
    let mut kept: Vec<Definition> = Vec::new();
    for (_, found) in fitting.into_iter().filter(|(looseness, _)| Some(*looseness) == best) {
        // A class is meant rather than its constructor, and a typedef is one with its struct.
        if !kept.last().is_some_and(|outer| outer.lines.contains(found.lines)) {
            kept.push(found.clone());
        }
    }
    kept
}

/// Every definition that could be a later version of the one with this qualified name.
pub(super) fn namesakes(source: &Source, qualified: &str) -> Vec<Definition> {
    if !source.has_grammar() {
        return plain::occurrences(source, qualified, |_| true);
    }
    source.definitions().iter().filter(|found| found.name() == last_segment(qualified)).cloned().collect()
}
