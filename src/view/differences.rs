//! What sets one text apart from another, for the sides of a contest.

use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag, DiffableStr, capture_diff_slices_deadline};

/// How many characters of shared text are kept on each side of a difference.
const CONTEXT: usize = 60;
/// After this long the comparison settles for a coarser result.
const TIME_LIMIT: Duration = Duration::from_millis(500);

#[derive(Debug, Serialize)]
pub struct Span {
    text: String,
    differs: bool,
}

/// `text` with the words that `other` lacks marked, and long stretches that they share cut short.
pub fn spans(text: &str, other: &str) -> Vec<Span> {
    let (old, new) = (other.tokenize_words(), text.tokenize_words());
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + TIME_LIMIT));
    let last = steps.len().saturating_sub(1);
    let span = |(index, step): (usize, &DiffOp)| {
        let words = new[step.new_range()].concat();
        match step.tag() {
            DiffTag::Equal => Span { text: abridged(&words, index > 0, index < last), differs: false },
            _ => Span { text: words, differs: true },
        }
    };
    steps.iter().enumerate().map(span).filter(|span| !span.text.is_empty()).collect()
}

/// Keeps the ends of `text` that touch a difference, or its start if neither does.
fn abridged(text: &str, follows_one: bool, precedes_one: bool) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= 3 * CONTEXT {
        return text.to_owned();
    }
    let start = if follows_one || !precedes_one { &letters[..CONTEXT] } else { &[] };
    let end = if precedes_one { &letters[letters.len() - CONTEXT..] } else { &[] };
    start.iter().chain(&[' ', '…', ' ']).chain(end).collect()
}
