//! Which of a file's definitions a typed name means.

use super::source::Source;
use super::syntax::definition::{Definition, last_segment, segments};
use super::unparsed;

impl Source {
    /// The definitions that `symbol` fits best: one, unless it is unknown or ambiguous.
    pub fn find_symbol(&self, symbol: &str) -> Vec<Definition> {
        find(self, symbol, |_| true)
    }
}

/// Of the definitions that `admit` lets through, those that `symbol` fits best.
pub(super) fn find(source: &Source, symbol: &str, admit: impl Fn(&Definition) -> bool) -> Vec<Definition> {
    if !source.has_grammar() {
        return unparsed::occurrences(source, symbol, admit)
            .into_iter()
            .filter(|found| !found.is_secondary)
            .collect();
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
        fits.then(|| (found.qualified.split("::").count() > typed.len(), found.is_secondary))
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
        return unparsed::occurrences(source, qualified, |_| true);
    }
    source.definitions().iter().filter(|found| found.name() == last_segment(qualified)).cloned().collect()
}
