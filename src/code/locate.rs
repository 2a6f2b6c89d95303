//! Finds cited code in one file, and tells it from its twins: the other copies of it in that file.
//!
//! A place's fit is a score for how much its surroundings are like those of the citation.

use super::source::Source;
use super::successor::{self, Successor};
use super::syntax::language::Language;
use super::target::{NEIGHBOUR, Occurrence, SAME_SCOPE, Target, is_cut_short};
use crate::model::cited::LineRange;

/// Bytes of words that text needs before a copy with other surroundings is taken for it: within a
/// file, and when it has left its definition or its file.
const MIN_WORD_BYTES_NEARBY: usize = 6;
const MIN_WORD_BYTES_ELSEWHERE: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    Same(Occurrence),
    Several(Vec<Occurrence>),
    Edited(Successor),
    Missing,
}

impl Found {
    /// Whether finding this in the cited file makes a search of the others needless.
    pub fn is_settled(&self) -> bool {
        match self {
            Self::Same(_) | Self::Several(_) => true,
            Self::Edited(successor) => successor.in_place,
            Self::Missing => false,
        }
    }
}

/// Looks for cited lines. `cited_at` is where they were, if `source` is the file that was cited.
pub fn locate(target: &Target, source: &Source, cited_at: Option<LineRange>) -> Found {
    let mut occurrences = target.occurrences(source);
    if occurrences.is_empty() && target.marks.definition && target.marks.value.is_empty() {
        occurrences = unparsed_definitions(target, source);
    }
    let chosen = choose(target, &occurrences, cited_at);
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
        ([], Some(successor)) => Found::Edited(successor),
        ([one], Some(successor)) if is_overload(target, source, one, successor) => Found::Same(*one),
        // A twin elsewhere does not excuse a change in place.
        ([best, ..], Some(successor)) if successor.in_place && successor.fit > best.fit => {
            Found::Edited(successor)
        }
        ([one], _) => Found::Same(*one),
        _ => Found::Several(chosen),
    }
}

/// Whether `other` merely shares its name with a cited definition that still stands in its own scope.
fn is_overload(target: &Target, source: &Source, cited: &Occurrence, other: Successor) -> bool {
    let signature =
        |lines| source.slice(lines).chars().take_while(|c| *c != '{').filter(|c| !c.is_whitespace());
    target.marks.definition
        && target.marks.twins.is_none()
        && cited.fit >= SAME_SCOPE
        && Language::of(source.path()).is_some_and(|language| language.rules.has_overloads())
        && signature(cited.lines).ne(signature(other.lines))
}

/// Compares a whole file with the one that was cited.
pub fn compare_whole(target: &Target, source: &Source) -> Found {
    let lines = source.whole();
    match target.is_at(source, lines) {
        Some(verbatim) => Found::Same(Occurrence { lines, verbatim, fit: 0 }),
        None => Found::Edited(Successor {
            lines,
            fit: 0,
            similarity: target.similarity(source.text()),
            in_place: true,
        }),
    }
}

/// The occurrences that can be the cited one and fit equally well.
fn choose(target: &Target, occurrences: &[Occurrence], cited_at: Option<LineRange>) -> Vec<Occurrence> {
    let top = occurrences.iter().map(|one| one.fit).max().unwrap_or_default();
    let is_nearby = cited_at.is_some() && target.marks.scope.is_empty();
    let needed = match target.word_bytes() {
        word_bytes
            if word_bytes >= if is_nearby { MIN_WORD_BYTES_NEARBY } else { MIN_WORD_BYTES_ELSEWHERE } =>
        {
            0
        }
        _ if cited_at.is_some() => NEIGHBOUR,
        _ => 2 * NEIGHBOUR,
    };
    let mut best: Vec<Occurrence> =
        occurrences.iter().copied().filter(|one| one.fit == top && top >= needed).collect();
    if let Some(twins) = target.marks.twins {
        let in_order = occurrences.get(twins.above).filter(|_| occurrences.len() - 1 == twins.count);
        if let Some(one) =
            in_order.filter(|one| one.fit + NEIGHBOUR > top && (cited_at.is_some() || top >= needed))
        {
            return vec![*one];
        }
        if top < twins.fit.saturating_add(NEIGHBOUR) {
            // No place fits better than a twin did. If there are fewer now, the cited one may be lost.
            let equals = occurrences.iter().copied().filter(|one| one.fit + NEIGHBOUR > top);
            let equals: Vec<_> =
                equals.filter(|_| occurrences.len() > twins.count && top >= needed).collect();
            return if equals.len() > 1 { equals } else { Vec::new() };
        }
    }
    if let Some(unmoved) = best.iter().find(|one| Some(one.lines) == cited_at) {
        best = vec![*unmoved];
    }
    best
}

/// Of twins with the same surroundings just one was edited: their order says whether it was ours.
fn by_elimination(target: &Target, occurrences: &[Occurrence], edited: Successor) -> Option<Occurrence> {
    let twins = target.marks.twins.filter(|twins| twins.count == occurrences.len())?;
    let position = occurrences.iter().filter(|one| one.lines < edited.lines).count();
    let ours = occurrences.get(twins.above - usize::from(position < twins.above))?;
    let are_similar = edited.in_place
        && edited.similarity >= successor::SIMILAR
        && edited.fit.abs_diff(twins.fit) <= 1
        && ours.fit >= edited.fit;
    (are_similar && position != twins.above).then_some(*ours)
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
