//! The text by which a fix is recognised once its commit is gone: runs of lines that only one side has.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::code::Source;
use crate::model::cited::LineRange;
use crate::model::entities::FixedFile;
use crate::model::limits::MAX_CITED_BYTES;
use crate::model::secrets;

/// The most lines on each side of a hunk that are drawn on to tell it from look-alikes.
const MAX_CONTEXT: usize = 5;
const MAX_LINES_IN_MARK: usize = 30;
const MAX_MARKS: usize = 20;

/// The lines, counted from 0, that a change replaced and that replaced them. One side may be empty.
#[derive(Debug)]
pub struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

impl Hunk {
    /// Whether it changes, or inserts next to, any of these lines of the old text or of the new.
    pub fn touches(&self, old: &[LineRange], new: &[LineRange]) -> bool {
        let meets = |span: &Range<usize>, ranges: &[LineRange]| {
            ranges.iter().any(|lines| lines.overlaps(numbered(span)))
        };
        meets(&self.old, old) || meets(&self.new, new)
    }

    /// Whether it puts the same code in another layout.
    pub fn only_reformats(&self, old: &Source, new: &Source) -> bool {
        !self.old.is_empty()
            && !self.new.is_empty()
            && old.has_same_tokens(numbered(&self.old), new, numbered(&self.new))
    }

    /// Its lines in the new text, or those around it if it only removes.
    pub fn shown_in(&self, new: &str) -> Option<LineRange> {
        let (lines, count) = (numbered(&self.new), new.lines().count());
        (count > 0).then(|| LineRange::new(lines.start.min(count), lines.end.min(count)))
    }
}

fn numbered(span: &Range<usize>) -> LineRange {
    if span.is_empty() {
        LineRange::new(span.start.max(1), span.start + 1)
    } else {
        LineRange::new(span.start + 1, span.end)
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).collect()
}

/// The changes from one text to another. Blank lines and trailing space fix nothing, and are none.
pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let (old, new) = (lines(old), lines(new));
    let has_text = |lines: &[&str]| lines.iter().any(|line| !line.is_empty());
    (capture_diff_slices(Algorithm::Patience, &old, &new).iter())
        .filter(|operation| operation.tag() != DiffTag::Equal)
        .map(|operation| Hunk { old: operation.old_range(), new: operation.new_range() })
        .filter(|hunk| has_text(&old[hunk.old.clone()]) || has_text(&new[hunk.new.clone()]))
        .collect()
}

/// The runs that only the new text has, and those that only the old text has.
pub fn marks(old: &str, new: &str, hunks: &[Hunk]) -> (Vec<String>, Vec<String>) {
    let (old, new) = (lines(old), lines(new));
    let (mut present, mut absent) = (Vec::new(), Vec::new());
    for hunk in hunks.iter().take(MAX_MARKS) {
        let (added, removed) =
            (distinctive_run(&new, &hunk.new, &old), distinctive_run(&old, &hunk.old, &new));
        absent.extend(removed.filter(|_| hunk.new.is_empty() || added.is_none()));
        present.extend(added.filter(|_| !hunk.new.is_empty() || absent.is_empty()));
    }
    (present, absent)
}

/// The lines of `span`, with as few around them as it takes for `other` not to have them.
fn distinctive_run(own: &[&str], span: &Range<usize>, other: &[&str]) -> Option<String> {
    let end = span.end.min(span.start + MAX_LINES_IN_MARK);
    let widened = |context: usize| &own[span.start.saturating_sub(context)..(end + context).min(own.len())];
    let run = (0..=MAX_CONTEXT).map(widened).find(|run| !run.is_empty() && !has_run(other, run))?.join("\n");
    (run.len() <= MAX_CITED_BYTES && secrets::find(&run).is_none()).then_some(run)
}

fn has_run(lines: &[&str], run: &[&str]) -> bool {
    lines.windows(run.len()).any(|window| window == run)
}

/// Whether `text` bears every mark of the fix. A fix without marks is in no text.
pub fn are_in(fix: &FixedFile, text: &str) -> bool {
    let lines = lines(text);
    let has = |run: &String| has_run(&lines, &run.split('\n').collect::<Vec<_>>());
    !(fix.present.is_empty() && fix.absent.is_empty())
        && fix.present.iter().all(has)
        && !fix.absent.iter().any(has)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fix(old: &str, new: &str) -> FixedFile {
        let (present, absent) = marks(old, new, &hunks(old, new));
        FixedFile { file_path: "a".into(), before: None, after: None, present, absent }
    }

    #[test]
    fn a_fix_is_known_among_other_edits_and_never_in_the_text_before_it() {
        let old = "lock\nread\nwrite\nunlock\nreturn\n";
        let cases = [
            "lock\nread\ncheck\nwrite\nunlock\nreturn\n",
            "lock\nread\nunlock\nreturn\n",
            "lock\nwrite\nread\nunlock\nreturn\n",
            "lock\nread\nreturn\nwrite\nunlock\nreturn\n",
            "lock\nread\nwrite\nunlock\n",
            "lock\nread\n  write\nunlock\nreturn\n",
        ];
        for new in cases {
            let fix = fix(old, new);
            assert!(are_in(&fix, &format!("header\n{new}footer\n")), "{fix:?}");
            assert!(!are_in(&fix, &format!("header\n{old}footer\n")), "{fix:?}");
        }
    }

    #[test]
    fn random_edits_are_told_from_the_text_before_them() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let mut text = || {
                (0..random.usize(..9))
                    .map(|_| ["a\n", "b\n", "}\n", "\n"][random.usize(..4)])
                    .collect::<String>()
            };
            let (old, new) = (text(), text());
            let fix = fix(&old, &new);
            assert!(!are_in(&fix, &old), "{old:?} {new:?}");
            assert_eq!(
                are_in(&fix, &new),
                !(fix.present.is_empty() && fix.absent.is_empty()),
                "{old:?} {new:?}"
            );
        }
    }

    #[test]
    fn blank_lines_are_no_fix_and_a_removed_secret_is_not_kept() {
        assert!(hunks("a\nb\n", "a \n\nb\n\n").is_empty());
        let secret = format!("key = \"ghp_{}\"", "aB3dE6gH9".repeat(4));
        let fix = fix(&format!("a\n{secret}\nb\n"), "a\nb\n");
        assert_eq!((fix.present, fix.absent), (vec!["a\nb".to_owned()], vec![]));
    }
}
