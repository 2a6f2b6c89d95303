//! What stands in a file where the cited code stood, once that code has been edited.

use std::collections::HashSet;

use super::digest::{ShortHash, short_hash};
use super::source::Source;
use super::target::{NEIGHBOUR, Occurrence, SAME_SCOPE, Target, side_fit};
use super::text::{line_key, words};
use crate::model::cited::LineRange;

/// Text that shares fewer of its words with the cited code is something else.
pub const SIMILAR: f32 = 0.5;
/// What text needs to have in common with the cited code if nothing about its place speaks for it.
const VERY_SIMILAR: f32 = 0.8;
/// How many lines an edit may add, besides doubling the cited ones.
const GROWTH: usize = 20;

/// Other code that may be a later version of the cited code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Successor {
    pub lines: LineRange,
    pub fit: u32,
    pub similarity: f32,
    /// It has the name or the very place of the cited code, so no copy elsewhere can stand for that.
    pub in_place: bool,
}

/// The best successor that is none of the `occurrences`.
pub fn find(target: &Target, source: &Source, occurrences: &[Occurrence]) -> Option<Successor> {
    let is_free = |lines: LineRange| !occurrences.iter().any(|taken| lines.overlaps(taken.lines));
    if target.marks.definition {
        return namesake(target, source, &is_free).or_else(|| renamed(target, source, &is_free));
    }
    let found = [between_neighbours(target, source, &is_free), most_similar_lines(target, source, &is_free)];
    found
        .into_iter()
        .flatten()
        .rev()
        .max_by_key(|successor| (successor.fit / SAME_SCOPE, successor.in_place, successor.fit))
}

fn namesake(target: &Target, source: &Source, is_free: &dyn Fn(LineRange) -> bool) -> Option<Successor> {
    let found =
        target.namesakes(source).into_iter().filter(|found| is_free(found.lines)).filter_map(|found| {
            let (fit, similarity) =
                (target.definition_fit(source, &found), target.similarity(source.slice(found.lines)));
            let is_placed = fit % SAME_SCOPE >= 3 * NEIGHBOUR;
            let in_place = fit >= SAME_SCOPE && (!found.is_secondary || is_placed || similarity >= SIMILAR);
            (in_place || is_placed && similarity >= SIMILAR).then_some(Successor {
                lines: found.lines,
                fit,
                similarity,
                in_place,
            })
        });
    found.max_by_key(|successor| successor.fit + (successor.similarity * 16.0) as u32)
}

/// A definition of another name that has much the same body, in much the same place.
fn renamed(target: &Target, source: &Source, is_free: &dyn Fn(LineRange) -> bool) -> Option<Successor> {
    let placed =
        source.definitions().iter().map(|found| (found.lines, target.neighbour_fit(source, found.lines)));
    let (lines, fit) = placed.filter(|(lines, _)| is_free(*lines)).max_by_key(|(_, fit)| *fit)?;
    let similarity = target.similarity(source.slice(lines));
    (fit >= 3 * NEIGHBOUR && similarity >= 0.7).then_some(Successor {
        lines,
        fit,
        similarity,
        in_place: false,
    })
}

/// The lines between those that came before and after the cited ones.
fn between_neighbours(
    target: &Target,
    source: &Source,
    is_free: &dyn Fn(LineRange) -> bool,
) -> Option<Successor> {
    let all = source.keyed_lines();
    let fitting = |nearest: Option<&ShortHash>, fit: &dyn Fn(usize) -> u32| -> Vec<(usize, u32)> {
        let ends = (0..all.len()).filter(|at| Some(&all[*at].key) == nearest);
        ends.map(|at| (at, fit(at))).filter(|(_, fit)| *fit >= NEIGHBOUR).collect()
    };
    let tops = fitting(target.before.first(), &|at| side_fit(&target.before, all[..=at].iter().rev()));
    let bottoms = fitting(target.after.first(), &|at| side_fit(&target.after, all[at..].iter()));
    let gaps = tops.iter().filter_map(|&(top, top_fit)| {
        let below = bottoms[bottoms.partition_point(|(bottom, _)| *bottom <= top)..].iter();
        let near = below.take_while(|(bottom, _)| bottom - top <= 2 * target.lines.len + GROWTH).take(GROWTH);
        let &(bottom, bottom_fit) = near.min_by_key(|(_, fit)| u32::MAX - fit)?;
        (bottom > top + 1)
            .then(|| (LineRange::new(all[top + 1].line, all[bottom - 1].line), top_fit + bottom_fit))
    });
    let mut gaps: Vec<_> = gaps.collect();
    gaps.sort_by_key(|(_, fit)| u32::MAX - fit);
    let free = gaps.into_iter().map(|(lines, _)| lines).take(8 * GROWTH).filter(|lines| is_free(*lines));
    let (lines, fit) =
        free.map(|lines| (lines, target.fit(source, lines))).rev().max_by_key(|(_, fit)| *fit)?;
    let similarity = target.similarity(source.slice(lines));
    // What is left behind by a move, such as an import, is unlike the code that moved.
    let in_place = fit >= SAME_SCOPE || similarity >= SIMILAR / 2.0;
    Some(Successor { lines, fit: fit + 1, similarity, in_place })
}

/// The run of lines that has most in common with the cited text.
fn most_similar_lines(
    target: &Target,
    source: &Source,
    is_free: &dyn Fn(LineRange) -> bool,
) -> Option<Successor> {
    let all = source.keyed_lines();
    let inner = all.get(1..all.len() - 1)?;
    let mut scratch = Vec::new();
    let text = target.text.unwrap_or_default();
    let keys: Vec<ShortHash> =
        text.lines().filter_map(|line| line_key(line.as_bytes(), &mut scratch)).collect();
    let known: HashSet<ShortHash> =
        words(text).map(short_hash).chain(target.keywords.iter().copied()).collect();
    let length = if target.text.is_some() { keys.len() } else { target.lines.len }.min(inner.len()).max(1);

    let mut totals = vec![0];
    for keyed in inner {
        let weight = |word: &[u8]| {
            if known.contains(&short_hash(word)) { 2 } else { -i64::from(target.text.is_some()) }
        };
        let score: i64 = words(source.line(keyed.line)).map(weight).sum();
        totals.push(totals[totals.len() - 1] + if keys.contains(&keyed.key) { 2 * score + 1 } else { score });
    }
    let mut starts: Vec<usize> = (0..(inner.len() + 1).saturating_sub(length)).collect();
    starts.sort_by_key(|start| totals[*start] - totals[start + length]);
    let candidates = starts.into_iter().take(GROWTH).filter_map(|start| {
        // An edit changes the length, so each end goes to the nearest line that reads as it did.
        let snap = |at: usize, key: Option<&ShortHash>| {
            let near = (0..=length / 2).flat_map(|distance| [at + distance, at.wrapping_sub(distance)]);
            near.filter_map(|at| inner.get(at))
                .find(|keyed| Some(&keyed.key) == key)
                .unwrap_or(&inner[at])
                .line
        };
        let lines = LineRange::new(snap(start, keys.first()), snap(start + length - 1, keys.last()));
        let similarity = Some(lines)
            .filter(|lines| is_free(*lines))
            .map(|lines| target.similarity(source.slice(lines)))?;
        let fit = target.fit(source, lines);
        let in_place = fit % SAME_SCOPE >= 2 * NEIGHBOUR;
        // A line that is deleted often has a look-alike in the next function, which `reanchor` must not adopt.
        let has_left_its_definition = !in_place && fit < SAME_SCOPE && !target.scopes(source).is_empty();
        let needed = if has_left_its_definition { VERY_SIMILAR } else { SIMILAR };
        (similarity >= needed).then_some(Successor { lines, fit, similarity, in_place })
    });
    candidates.max_by_key(|successor| successor.fit + (successor.similarity * 16.0) as u32)
}
