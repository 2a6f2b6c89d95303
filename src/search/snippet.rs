//! The stretch of a text that shows best why it was found.

use super::query::Query;
use crate::format::escape;
use crate::format::tokenizer::{fold, is_ideographic};

/// The length of a snippet, in characters.
const LENGTH: usize = 160;
/// How much comes before the first word that was asked for.
const LEAD_IN: usize = 40;
/// How many places of one word are weighed.
const PLACES: usize = 16;

/// One line from whichever of `texts` holds the most of the query. A tie goes to the earlier text.
pub fn snippet(query: &Query, texts: &[&str]) -> String {
    let stems: Vec<String> = query.pieces.iter().flat_map(|piece| &piece.0).map(|word| stem(word)).collect();
    let needles: Vec<&str> =
        stems.iter().chain([&query.literal]).map(String::as_str).filter(|s| !s.is_empty()).collect();
    let stretches =
        texts.iter().filter(|text| !text.trim().is_empty()).map(|text| (text, best_place(text, &needles)));
    let best = stretches.rev().max_by_key(|(_, (found, _))| *found);
    best.map(|(text, (_, place))| around(text, place)).unwrap_or_default()
}

/// As much of the start of `text` as a snippet holds.
pub fn opening(text: &str) -> String {
    let line = escape::one_line(text);
    match line.char_indices().nth(LENGTH) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.into_owned(),
    }
}

/// Roughly what the forms of a word share, as it stands in a text.
fn stem(word: &str) -> String {
    let ending = ["ations", "ation", "ing", "ies", "ed", "es", "s", "e", "y"].into_iter();
    ending
        .filter_map(|ending| word.strip_suffix(ending))
        .find(|stem| stem.len() > 3)
        .unwrap_or(word)
        .replace(' ', "")
}

/// How many of the needles the best stretch holds, and the offset of the first.
fn best_place(text: &str, needles: &[&str]) -> (usize, usize) {
    let folded = fold(text);
    let places =
        |(index, needle)| folded.match_indices(needle).take(PLACES).map(move |(place, _)| (place, index));
    let mut places: Vec<(usize, usize)> = needles.iter().copied().enumerate().flat_map(places).collect();
    places.sort_unstable();
    let stretch = |first: usize| {
        let near =
            places[first..].iter().take_while(|(place, _)| *place < places[first].0 + LENGTH - LEAD_IN);
        (
            near.fold(0u128, |seen, (_, index)| seen | 1 << (index % 128)).count_ones() as usize,
            places[first].0,
        )
    };
    let (found, place) =
        (0..places.len()).rev().map(stretch).max_by_key(|(found, _)| *found).unwrap_or_default();
    (found, unfolded_offset(text, place))
}

fn unfolded_offset(text: &str, folded_offset: usize) -> usize {
    let mut folded_length = 0;
    let reaches = |(_, c): &(usize, char)| {
        folded_length += if c.is_ascii() { 1 } else { fold(c.encode_utf8(&mut [0; 4])).len() };
        folded_length > folded_offset
    };
    text.char_indices().find(reaches).map_or(0, |(offset, _)| offset)
}

fn around(text: &str, place: usize) -> String {
    let is_gap = |c: char| c.is_whitespace() || is_ideographic(c);
    let paragraph = text[..place].rfind("\n\n").map_or(0, |gap| gap + 2);
    let start = match text[paragraph..place].char_indices().nth_back(LEAD_IN) {
        Some(_) if paragraph == 0 && text.chars().nth(LENGTH).is_none() => 0,
        Some((cut, _)) => {
            text[paragraph + cut..place].find(is_gap).map_or(paragraph + cut, |gap| paragraph + cut + gap)
        }
        None => paragraph,
    };
    let rest = &text[start..];
    let rest =
        rest.find("\n#").filter(|heading| start + heading > place).map_or(rest, |heading| &rest[..heading]);
    let end = rest
        .char_indices()
        .nth(LENGTH)
        .map(|(cut, _)| rest[..cut].rfind(is_gap).filter(|gap| *gap > cut / 2).unwrap_or(cut));
    let shown = rest[..end.unwrap_or(rest.len())].trim_start_matches('#');
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", ellipsis(start > paragraph), escape::one_line(shown), ellipsis(end.is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stretch_with_the_most_words_is_shown() {
        let filler = "Ünrelated words go here. ".repeat(10);
        let body = format!("## Claim\n\nA café. {filler}The café\nmigrated last year. {filler}");
        insta::assert_snapshot!(snippet(&Query::new("cafe migration"), &["About a café.", &body]), @r"…go here. Ünrelated words go here. The café migrated last year. Ünrelated words go here. Ünrelated words go here. Ünrelated words go here. Ünrelated words go…");
    }

    #[test]
    fn without_a_match_the_first_text_is_shown() {
        assert_eq!(snippet(&Query::new("zebra"), &["", "First.", "Second."]), "First.");
        assert_eq!(snippet(&Query::new("b"), &["## A\n\nA b.\n\n## C\n\nD"]), "A b.");
    }
}
