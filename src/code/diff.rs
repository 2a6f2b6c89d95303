//! The diff that is shown with changed code.

use std::fmt::Write;
use std::time::{Duration, Instant};

use similar::{Algorithm, capture_diff_slices_deadline, group_diff_ops};

/// A diff is served beside the knowledge that it puts in doubt, and must not crowd that out.
const MAX_BYTES: usize = 2000;
const MAX_LINE_BYTES: usize = 240;

/// Unified hunks with the line numbers that the two texts have in their files.
pub fn unified(old: &str, old_start: usize, new: &str, new_start: usize) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split('\n').collect(), new.split('\n').collect());
    hunks(&old, old_start, &new, new_start)
}

/// The hunk that takes all of `old` away.
pub fn removal(old: &str, old_start: usize) -> String {
    hunks(&Vec::from_iter(old.split('\n')), old_start, &[], old_start.saturating_sub(1))
}

fn hunks(old: &[&str], old_start: usize, new: &[&str], new_start: usize) -> String {
    let deadline = Instant::now() + Duration::from_millis(200);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    let (mut shown, mut left_out) = (String::new(), 0);
    for hunk in group_diff_ops(steps, 2) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        if shown.len() < MAX_BYTES {
            let (old, new) = (
                first.old_range().start..last.old_range().end,
                first.new_range().start..last.new_range().end,
            );
            let _ = writeln!(
                shown,
                "@@ -{},{} +{},{} @@",
                old_start + old.start,
                old.len(),
                new_start + new.start,
                new.len()
            );
        }
        for change in hunk.iter().flat_map(|step| step.iter_changes(old, new)) {
            let line: &str = change.value();
            let (kept, cut) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES));
            if shown.len() < MAX_BYTES {
                let _ = writeln!(shown, "{}{kept}{}", change.tag(), if cut.is_empty() { "" } else { "…" });
            } else {
                left_out += 1;
            }
        }
    }
    if left_out > 0 {
        let _ = writeln!(shown, "… {left_out} more lines");
    }
    shown
}
