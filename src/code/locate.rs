//! Finds cited code in one file, and tells it from its twins.

use super::language::Language;
use super::source::Source;
use super::successor::{self, Successor};
use super::target::{NEIGHBOUR, Occurrence, SAME_SCOPE, Target, is_cut_short};
use crate::model::cited::LineRange;

/// Bytes of words that text needs before a copy with other surroundings is taken for it: within a
/// file, and when it has left its definition or its file.
const SUBSTANCE_NEARBY: usize = 6;
const SUBSTANCE_AFAR: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    Same(Occurrence),
    Several(Vec<Occurrence>),
    Altered(Successor),
    Missing,
}

impl Found {
    /// Whether finding this in the cited file makes a search of the others needless.
    pub fn is_settled(&self) -> bool {
        match self {
            Self::Same(_) | Self::Several(_) => true,
            Self::Altered(successor) => successor.in_place,
            Self::Missing => false,
        }
    }
}

/// Looks for cited lines. `home` is where they were, if `source` is the file that was cited.
pub fn locate(target: &Target, source: &Source, home: Option<LineRange>) -> Found {
    let mut occurrences = target.occurrences(source);
    if occurrences.is_empty() && target.marks.definition {
        occurrences = unparsed_definitions(target, source);
    }
    let chosen = choose(target, &occurrences, home);
    let has_own_neighbours = |one: &Occurrence| {
        target.has_same_neighbours(source, one.lines)
            && one.fit % SAME_SCOPE >= 4 * NEIGHBOUR
            && (one.fit >= SAME_SCOPE || target.marks.scope.is_empty())
    };
    if let [one] = chosen[..]
        && has_own_neighbours(&one)
    {
        return Found::Same(one);
    }
    let successor = successor::find(target, source, &occurrences);
    if let Some(one) = successor.and_then(|successor| by_elimination(target, &occurrences, successor)) {
        return Found::Same(one);
    }
    match (chosen.as_slice(), successor) {
        ([], None) => Found::Missing,
        ([], Some(successor)) => Found::Altered(successor),
        ([one], Some(successor)) if is_overload(target, source, one, successor) => Found::Same(*one),
        // A twin elsewhere does not excuse a change in place.
        ([best, ..], Some(successor)) if successor.in_place && successor.fit > best.fit => {
            Found::Altered(successor)
        }
        ([one], _) => Found::Same(*one),
        _ => Found::Several(chosen),
    }
}

/// Whether `other` merely shares its name with a cited definition that still stands in its own scope.
/// In Python and JavaScript a namesake replaces the definition, whatever its signature.
fn is_overload(target: &Target, source: &Source, cited: &Occurrence, other: Successor) -> bool {
    let signature =
        |lines| source.slice(lines).chars().take_while(|c| *c != '{').filter(|c| !c.is_whitespace());
    let family = Language::of(source.path()).map(Language::family);
    target.marks.definition
        && target.marks.twins.is_none()
        && cited.fit >= SAME_SCOPE
        && matches!(family, Some(Language::Java | Language::C | Language::Rust))
        && signature(cited.lines).ne(signature(other.lines))
}

/// Compares a whole file with the one that was cited.
pub fn compare_whole(target: &Target, source: &Source) -> Found {
    let lines = source.whole();
    match target.is_at(source, lines) {
        Some(verbatim) => Found::Same(Occurrence { lines, verbatim, fit: 0 }),
        None => Found::Altered(Successor {
            lines,
            fit: 0,
            likeness: target.likeness(source.text()),
            in_place: true,
        }),
    }
}

/// The occurrences that can be the cited one and fit equally well.
fn choose(target: &Target, occurrences: &[Occurrence], home: Option<LineRange>) -> Vec<Occurrence> {
    let top = occurrences.iter().map(|one| one.fit).max().unwrap_or_default();
    let is_nearby = home.is_some() && target.marks.scope.is_empty();
    let needed = match target.substance() {
        substance if substance >= if is_nearby { SUBSTANCE_NEARBY } else { SUBSTANCE_AFAR } => 0,
        _ if home.is_some() => NEIGHBOUR,
        _ => 2 * NEIGHBOUR,
    };
    let mut best: Vec<Occurrence> =
        occurrences.iter().copied().filter(|one| one.fit == top && top >= needed).collect();
    if let Some(twins) = target.marks.twins {
        let in_order = occurrences.get(twins.above).filter(|_| occurrences.len() - 1 == twins.count);
        if let Some(one) =
            in_order.filter(|one| one.fit + NEIGHBOUR > top && (home.is_some() || top >= needed))
        {
            return vec![*one];
        }
        if top < twins.fit.saturating_add(NEIGHBOUR) {
            // No place fits better than a twin did. If there are fewer now, the cited one may be lost.
            let rivals = occurrences.iter().copied().filter(|one| one.fit + NEIGHBOUR > top);
            let rivals: Vec<_> =
                rivals.filter(|_| occurrences.len() > twins.count && top >= needed).collect();
            return if rivals.len() > 1 { rivals } else { Vec::new() };
        }
    }
    if let Some(unmoved) = best.iter().find(|one| Some(one.lines) == home) {
        best = vec![*unmoved];
    }
    best
}

/// Of twins with the same surroundings just one was edited: their order says whether it was ours.
fn by_elimination(target: &Target, occurrences: &[Occurrence], edited: Successor) -> Option<Occurrence> {
    let twins = target.marks.twins.filter(|twins| twins.count == occurrences.len())?;
    let position = occurrences.iter().filter(|one| one.lines < edited.lines).count();
    let ours = occurrences.get(twins.above - usize::from(position < twins.above))?;
    let are_alike = edited.in_place
        && edited.likeness >= successor::ALIKE
        && edited.fit.abs_diff(twins.fit) <= 1
        && ours.fit >= edited.fit;
    (are_alike && position != twins.above).then_some(*ours)
}

/// A syntax error can hide a definition. Its text still counts where nothing was added at its ends.
fn unparsed_definitions(target: &Target, source: &Source) -> Vec<Occurrence> {
    let Some(syntax) = source.syntax().filter(|syntax| syntax.has_errors) else { return Vec::new() };
    let is_whole = |lines: &LineRange| {
        target.has_same_neighbours(source, *lines)
            && !is_cut_short(source, *lines)
            && !syntax.tokens.is_quoted(lines.start)
    };
    let occurrence =
        |lines| Occurrence { lines, verbatim: true, fit: SAME_SCOPE + target.neighbour_fit(source, lines) };
    source.find_lines(target.lines).filter(is_whole).map(occurrence).collect()
}
