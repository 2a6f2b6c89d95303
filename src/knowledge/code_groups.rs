//! Which citations are of the same code, so that one reading settles them all.

use crate::model::cited::{LineRange, Location};

/// For each place, the number of its group. Places of one file whose lines overlap share a group, and a
/// whole file overlaps all that is in it. A place marked as lost has the lines that it once had, so it
/// overlaps only others that are lost.
pub fn code_groups<'a>(places: impl IntoIterator<Item = (&'a Location, bool)>) -> Vec<usize> {
    let extent = |(index, (place, is_lost)): (usize, (&'a Location, bool))| {
        (
            (place.file_path.as_str(), is_lost),
            place.line_range.unwrap_or(LineRange::new(1, usize::MAX)),
            index,
        )
    };
    let mut extents: Vec<_> = places.into_iter().enumerate().map(extent).collect();
    extents.sort_unstable();
    let (mut groups, mut group, mut open) = (vec![0; extents.len()], 0, None);
    for (file, lines, index) in extents {
        open = match open {
            Some((open_file, end)) if open_file == file && lines.start <= end => {
                Some((file, lines.end.max(end)))
            }
            _ => {
                group += 1;
                Some((file, lines.end))
            }
        };
        groups[index] = group;
    }
    groups
}
