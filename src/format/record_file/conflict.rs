//! The conflict markers of git and jj, told apart from markdown that only looks like them.

use crate::format::fences;

const MARKER_LENGTH: usize = 7;

/// Git parts the sides with `=`. In jj, `%` starts a side that is shown as a diff, and `+` one shown whole.
const DIVIDERS: [char; 3] = ['=', '%', '+'];

/// Whether there is a full set of markers anywhere, even in a code fence.
///
/// A fenced set may be an example or a conflict. Only the record's history can tell which.
pub fn shows_conflict_markers(body: &str) -> bool {
    !openers(body, true).is_empty()
}

/// The offset of the first conflict that starts outside a code fence.
pub fn in_body(body: &str) -> Option<usize> {
    openers(body, false).first().copied()
}

/// Indents whatever would read as a conflict by one space, which markdown ignores.
pub fn defuse(body: &str) -> Option<String> {
    let openers = openers(body, false);
    let (mut defused, mut copied) = (String::new(), 0);
    for &offset in &openers {
        defused.extend([&body[copied..offset], " "]);
        copied = offset;
    }
    (!openers.is_empty()).then(|| defused + &body[copied..])
}

fn is_opener(line: &str) -> bool {
    starts_with_run(line, '<')
}

pub fn is_marker(line: &str) -> bool {
    ['<', '|', '>'].into_iter().chain(DIVIDERS).any(|mark| starts_with_run(line, mark))
}

/// The offsets of the opening markers that a divider and a closing marker follow.
fn openers(body: &str, fenced_too: bool) -> Vec<usize> {
    let mut openers = Vec::new();
    if !body.contains("<<<<<<<") {
        return openers;
    }
    let (mut divided, mut closed) = (0, 0);
    for (offset, line, is_fenced) in fences::lines(body) {
        if is_opener(line) && (fenced_too || !is_fenced) {
            openers.push(offset);
        } else if DIVIDERS.iter().any(|mark| starts_with_run(line, *mark)) {
            divided = openers.len();
        } else if starts_with_run(line, '>') {
            closed = divided;
        }
    }
    openers.truncate(closed);
    openers
}

fn starts_with_run(line: &str, mark: char) -> bool {
    let label = line.trim_start_matches(mark);
    line.len() - label.len() >= MARKER_LENGTH && label.chars().next().is_none_or(|c| c.is_ascii_whitespace())
}
