//! Finding the items that say nearly the same as another.
//!
//! How alike two items are depends on their own words alone. The index only chooses which few to compare.

use std::collections::HashMap;
use std::hash::Hash;

use foldhash::fast::RandomState;
use rust_stemmers::{Algorithm, Stemmer};

use super::query::{Term, telling_terms};
use crate::model::{Key, Result, ids};
use crate::store::Store;
use crate::store::search_index::Expression;

/// Of the items that have a word, only so many are looked at. That keeps the cost the same at any size.
const ITEMS_PER_WORD: usize = 48;

/// A word is rare if no more items than this have it.
const RARE_WORD_ITEMS: usize = 4;

/// How many of an item's words are looked up.
const LOOKED_UP_WORDS: usize = 14;

/// How many items are read and compared.
const COMPARED_ITEMS: usize = 12;

/// The words that say what an item is about.
pub struct Wording {
    /// The hash of each stem, sorted, with whether it is in the title.
    stems: Vec<(i64, bool)>,
}

/// One of an item's words.
struct Word {
    term: Term,
    stem: i64,
    is_in_title: bool,
}

/// Each stem once, the title's first. Negations are left out with the everyday words, so that a
/// contradiction is as alike as a repetition.
fn words(title: &str, detail: &str) -> Vec<Word> {
    let (stemmer, mut words) = (Stemmer::create(Algorithm::English), Vec::<Word>::new());
    for (text, is_in_title) in [(title, true), (detail, false)] {
        for term in telling_terms(text) {
            let stem = ids::fingerprint(stemmer.stem(term.0.first().map_or("", String::as_str)).as_bytes());
            if words.iter().all(|word| word.stem != stem) {
                words.push(Word { term, stem, is_in_title });
            }
        }
    }
    words
}

impl Wording {
    /// `detail` is the sentence behind the title, such as a record's reason.
    pub fn new(title: &str, detail: &str) -> Self {
        let mut stems: Vec<_> =
            words(title, detail).iter().map(|word| (word.stem, word.is_in_title)).collect();
        stems.sort_unstable();
        Self { stems }
    }

    /// From 0 to 1: the cosine between the words of the titles, or between all words if that is more.
    /// Items whose titles share nothing, or that differ and share one word alone, have 0.
    pub fn likeness(&self, other: &Self) -> f64 {
        let (mut shared, mut in_titles) = (0, 0);
        for (stem, is_in_title) in &self.stems {
            if let Ok(found) = other.stems.binary_search_by_key(stem, |(stem, _)| *stem) {
                shared += 1;
                in_titles += usize::from(*is_in_title && other.stems[found].1);
            }
        }
        let cosine = |shared: usize, a: usize, b: usize| {
            let is_enough = in_titles > 0 && (shared > 1 || a * b == 1);
            if is_enough { shared as f64 / ((a * b) as f64).sqrt() } else { 0.0 }
        };
        let of_all = cosine(shared, self.stems.len(), other.stems.len());
        of_all.max(cosine(in_titles, self.part(true).count(), other.part(true).count()))
    }

    fn part(&self, of_title: bool) -> impl Iterator<Item = i64> {
        self.stems.iter().filter(move |(_, is_in_title)| *is_in_title == of_title).map(|(stem, _)| *stem)
    }
}

fn weight(is_in_title: bool) -> f64 {
    if is_in_title { 2.0 } else { 1.0 }
}

/// Adds up, for each item, the weight of the words that it shares with one wording.
struct Votes<T>(HashMap<T, f64, RandomState>);

impl<T: Copy + Ord + Hash> Votes<T> {
    fn new() -> Self {
        Self(HashMap::default())
    }

    /// The fewer items have a word, the more it counts.
    fn add(&mut self, having: &[T], weight: f64) {
        let weight = weight * (1.0 + ITEMS_PER_WORD as f64 / having.len().max(1) as f64).ln();
        having.iter().for_each(|item| *self.0.entry(*item).or_default() += weight);
    }

    /// Of items with equal votes, the later comes first.
    fn best(self) -> Vec<T> {
        let mut items: Vec<(T, f64)> = self.0.into_iter().collect();
        items.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        items.into_iter().take(COMPARED_ITEMS).map(|(item, _)| item).collect()
    }
}

/// The few items of the store that are worth comparing with this wording, each with how many rare words it
/// shares.
pub fn likely_alike(store: &Store, title: &str, detail: &str) -> Result<Vec<(Key, usize)>> {
    let having = |words: Expression| store.last_rows_matching(&words.within("title summary"), ITEMS_PER_WORD);
    let (words, mut votes, mut with_rare_word) = (words(title, detail), Votes::new(), Vec::new());
    for word in words.iter().take(LOOKED_UP_WORDS) {
        let rows = having(word.term.expression())?;
        votes.add(&rows, weight(word.is_in_title));
        if rows.len() <= RARE_WORD_ITEMS {
            with_rare_word.extend(rows);
        }
    }
    // A title of common words alone is still rare as a whole.
    let in_title = words.iter().filter(|word| word.is_in_title);
    if let Some(title) = Expression::all(in_title.map(|word| word.term.expression())) {
        votes.add(&having(title)?, 2.0 * weight(true));
    }
    let mut alike = Vec::new();
    for row in votes.best() {
        let rare_words = with_rare_word.iter().filter(|other| **other == row).count();
        alike.extend(store.key_of_row(row)?.map(|key| (key, rare_words)));
    }
    Ok(alike)
}

/// For each wording that has an earlier one with a likeness of `least` or more: its index, and that of the
/// most alike.
pub fn earlier_twins(wordings: &[Wording], least: f64) -> Vec<(usize, usize)> {
    let mut by_stem: HashMap<i64, Vec<usize>, RandomState> = HashMap::default();
    let mut by_title: HashMap<Vec<i64>, usize, RandomState> = HashMap::default();
    let mut twins = Vec::new();
    for (index, wording) in wordings.iter().enumerate() {
        let mut votes = Votes::new();
        let stems = [true, false]
            .into_iter()
            .flat_map(|of_title| wording.part(of_title).map(move |stem| (stem, of_title)));
        for (stem, is_in_title) in stems.take(LOOKED_UP_WORDS) {
            let having = by_stem.entry(stem).or_default();
            votes.add(&having[having.len().saturating_sub(ITEMS_PER_WORD)..], weight(is_in_title));
            having.push(index);
        }
        let same_title = by_title.insert(wording.part(true).collect(), index);
        let compared = votes.best().into_iter().chain(same_title);
        let alike = compared.map(|other| (other, wording.likeness(&wordings[other])));
        let best = alike.filter(|(_, likeness)| *likeness >= least).max_by(|a, b| a.1.total_cmp(&b.1));
        twins.extend(best.map(|(other, _)| (index, other)));
    }
    twins
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::search_index::tests::{record, store_of};

    #[test]
    fn a_twin_is_found_among_many_items_with_the_same_common_words() {
        let others =
            (0..6 * ITEMS_PER_WORD).map(|n| format!("{} number{n}", ["Cache", "Upload", "Token"][n % 3]));
        let titles: Vec<String> = ["Cache upload tokens".to_owned()].into_iter().chain(others).collect();
        let store = store_of(titles.iter().enumerate().map(|(n, title)| record(n.to_string(), title, "")));
        let new = "Never cache the token of an upload";
        assert!(likely_alike(&store, new, "").unwrap().contains(&(Key::record("0"), 0)));

        let all: Vec<Wording> =
            titles.iter().map(String::as_str).chain([new]).map(|title| Wording::new(title, "")).collect();
        assert_eq!(earlier_twins(&all, 0.8), [(titles.len(), 0)]);
    }

    #[test]
    fn one_shared_word_or_a_shared_reason_is_not_enough() {
        let likeness =
            |a, b| Wording::new(a, "It needs no server.").likeness(&Wording::new(b, "It needs no server."));
        assert_eq!(likeness("Use SQLite", "Use files"), 0.0);
        assert_eq!(likeness("Use SQLite", "Do not use SQLite"), 1.0);
        assert_eq!(Wording::new("Redis", "").likeness(&Wording::new("Vendor Redis", "")), 0.0);
        assert_eq!(Wording::new("", "").likeness(&Wording::new("", "")), 0.0);
    }
}
