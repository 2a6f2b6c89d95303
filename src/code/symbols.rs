//! Which of a file's definitions a typed name means.

use super::source::Source;
use super::syntax::definition::{Definition, last_segment};
use super::syntax::keys;
use super::syntax::language::Language;
use super::{overloads, unparsed};
use crate::model::cited::{LineRange, Marks};

impl Source {
    /// The definitions that `symbol` fits best: one, unless it is unknown or ambiguous.
    pub fn find_symbol(&self, symbol: &str) -> Vec<Definition> {
        find(self, symbol, |_| true)
    }

    /// Of the definitions that `symbol` fits best, one that has some of these lines.
    pub(super) fn find_symbol_at(&self, symbol: &str, lines: LineRange) -> Option<Definition> {
        let is_there = |found: &Definition| found.lines.overlaps(lines);
        let full_ones_only = self.find_symbol(symbol).iter().any(|found| !found.is_secondary);
        find(self, symbol, |found| is_there(found) && !(full_ones_only && found.is_secondary))
            .into_iter()
            .next()
    }
}

/// Of the definitions that `admit` lets through, those that `symbol` fits best.
pub(super) fn find(source: &Source, symbol: &str, admit: impl Fn(&Definition) -> bool) -> Vec<Definition> {
    let symbol = symbol.trim();
    if let Some(all) = source.keys() {
        // A word that is no key, such as a value or a part of a comment, is cited as in any other text.
        if !keys::find(all.iter(), symbol).is_empty() || !unparsed::has_word(source.text(), symbol) {
            return keys::find(all.iter().filter(|key| admit(key)), symbol);
        }
    }
    let Some(language) = Language::of(source.path()).filter(|_| source.has_grammar()) else {
        return unparsed::occurrences(source, symbol, admit)
            .into_iter()
            .filter(|found| !found.is_secondary)
            .collect();
    };
    let (name, parameters) = overloads::split(symbol);
    let typed = language.rules.segments(name);
    let by_name = find_by_name(source, &typed, &admit);
    // Empty brackets often only say that a function is meant.
    let Some(parameters) = parameters.filter(|parameters| by_name.len() > 1 || !parameters.is_empty()) else {
        return by_name;
    };
    let distance = |found: &Definition| parameters.distance(source, found);
    let mut fitting = find_by_name(source, &typed, &|found| admit(found) && distance(found).is_some());
    let least = fitting.iter().filter_map(distance).min();
    fitting.retain(|found| distance(found) == least);
    if fitting.is_empty() { by_name } else { fitting }
}

fn find_by_name(
    source: &Source,
    mut typed: &[String],
    admit: &dyn Fn(&Definition) -> bool,
) -> Vec<Definition> {
    loop {
        let named =
            source.definitions().iter().filter(|found| typed.last().is_some_and(|name| found.name() == name));
        let found = best_fits(named.filter(|found| admit(found)), typed);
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
    let Some((_, qualifiers)) = typed.split_last() else { return Vec::new() };
    let looseness = |found: &Definition| {
        let mut holders = found.qualified.rsplit_once("::").map_or("", |(holders, _)| holders).split("::");
        let is_indirect =
            qualifiers.last().is_some_and(|last| found.qualified.rsplit("::").nth(1) != Some(last));
        let fits = qualifiers.iter().all(|qualifier| holders.any(|holder| holder == qualifier));
        fits.then(|| (found.qualified.split("::").count() > typed.len(), found.is_secondary, is_indirect))
    };
    let fitting: Vec<_> = definitions.filter_map(|found| Some((looseness(found)?, found))).collect();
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

/// Every definition that could be a later version of the one that these marks are of.
pub(super) fn namesakes(source: &Source, marks: &Marks) -> Vec<Definition> {
    if !marks.value.is_empty() {
        return source
            .keys()
            .unwrap_or_default()
            .iter()
            .filter(|key| key.qualified == marks.scope)
            .cloned()
            .collect();
    }
    if !source.has_grammar() {
        return unparsed::occurrences(source, &marks.scope, |_| true);
    }
    source.definitions().iter().filter(|found| found.name() == last_segment(&marks.scope)).cloned().collect()
}
