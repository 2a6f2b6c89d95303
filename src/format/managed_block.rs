//! A block that we keep between two marker lines in a file that belongs to someone else.
//!
//! Nothing outside the markers changes, and [`remove`] undoes [`put`] byte for byte.

use std::ops::Range;

use super::pages::is_same_page;

/// The pair of lines `<!-- NAME:begin -->` and `<!-- NAME:end -->`.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a>(pub &'a str);

/// The block that tells an agent about Fieldbook.
pub const GUIDE: Marker = Marker("fieldbook-guide");
/// The block that lists pinned records.
pub const RECORDS: Marker = Marker("fieldbook");
/// The same, as strauss-kb wrote it.
pub const STRAUSS_RECORDS: Marker = Marker("strauss-kb");

impl Marker<'_> {
    fn begin(self) -> String {
        format!("<!-- {}:begin -->", self.0)
    }

    fn end(self) -> String {
        format!("<!-- {}:end -->", self.0)
    }
}

/// Markers that do not make exactly one pair, so that the block's extent would be a guess.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} has `{marker}` out of place; keep one begin marker and, after it, one end marker")]
pub struct StrayMarker {
    pub line: usize,
    pub marker: String,
}

/// Where the block lies, from the start of its first marker's line to the end of its second marker.
/// A marker counts only on a line of its own, so prose may mention one.
pub fn find(text: &str, marker: Marker) -> Result<Option<Range<usize>>, StrayMarker> {
    let (begin, end) = (marker.begin(), marker.end());
    let mut offset = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let (mut opened, mut block) = (None, None);
    for (number, line) in (1..).zip(text[offset..].split_inclusive('\n')) {
        match (line.trim(), opened) {
            (found, None) if found == begin && block.is_none() => opened = Some((number, offset)),
            (found, Some((_, start))) if found == end => {
                (opened, block) = (None, Some(start..offset + line.trim_end().len()));
            }
            (found, _) if found == begin || found == end => {
                return Err(StrayMarker { line: number, marker: found.to_owned() });
            }
            _ => {}
        }
        offset += line.len();
    }
    opened.map_or(Ok(block), |(line, _)| Err(StrayMarker { line, marker: begin }))
}

/// `text` with `body` between the markers: where they stand, or else at the end. Line ends follow the file's.
/// A block that a markdown formatter has only laid out differently stays as it is.
pub fn put(text: &str, marker: Marker, body: &str) -> Result<String, StrayMarker> {
    let (begin, end, newline) = (marker.begin(), marker.end(), newline(text));
    // A marker inside the body would end the block early the next time.
    let inert = |line: &str| match line.trim() {
        found if found == begin || found == end => line.replacen('<', "&lt;", 1),
        _ => line.to_owned(),
    };
    let lines: Vec<String> = body.trim_matches('\n').lines().map(inert).collect();
    let block = [begin.as_str(), &lines.join(newline), &end].join(newline);
    let is_current = |old: &str| {
        let inside = old.trim().strip_prefix(&begin).and_then(|rest| rest.strip_suffix(&end));
        inside.is_some_and(|inside| is_same_page(inside.as_bytes(), &lines.join("\n")))
    };
    Ok(match find(text, marker)? {
        Some(old) if is_current(&text[old.clone()]) => text.to_owned(),
        Some(old) => [&text[..old.start], &block, &text[old.end..]].concat(),
        None if text.is_empty() => block + newline,
        None if text.ends_with('\n') => [text, newline, &block, newline].concat(),
        None => [text, newline, newline, &block].concat(),
    })
}

/// `text` without the block and the blank line before it. Empty if the block was all that it held.
pub fn remove(text: &str, marker: Marker) -> Result<String, StrayMarker> {
    let Some(block) = find(text, marker)? else { return Ok(text.to_owned()) };
    let (before, after) = (&text[..block.start], &text[block.end..]);
    let without_blank = strip_newline(before).filter(|rest| rest.ends_with('\n'));
    Ok(match (without_blank, after.split_once('\n')) {
        (Some(kept), None) => strip_newline(kept).unwrap_or(kept).to_owned(),
        (Some(kept), Some((_, rest))) if rest.lines().next().is_none_or(str::is_empty) => {
            [kept, rest].concat()
        }
        (_, rest) => [before, rest.map_or("", |(_, rest)| rest)].concat(),
    })
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn strip_newline(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n'))
}

/// `text` without the blocks that Fieldbook keeps up to date. Markers out of place are left.
pub fn remove_ours(text: String) -> String {
    [GUIDE, RECORDS, STRAUSS_RECORDS]
        .into_iter()
        .fold(text, |text, marker| remove(&text, marker).unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKER: Marker = Marker("x");

    #[test]
    fn removing_undoes_putting() {
        for text in
            ["", "\n", "a", "a\n", "a\n\n\n", "a\r\nb", "a\r\nb\r\n", "\u{feff}a\n", "`<!-- x:end -->`\n"]
        {
            let once = put(text, MARKER, "one\ntwo\n").unwrap();
            assert!(once.starts_with(text));
            assert_eq!(put(&once, MARKER, "one\ntwo").unwrap(), once);
            assert_eq!(remove(&once, MARKER).unwrap(), text, "{once:?}");
        }
    }

    #[test]
    fn a_block_is_replaced_where_it_stands() {
        let text = "a\r\n\r\n<!-- x:begin -->\r\nold\r\n<!-- x:end -->\r\nb\r\n";
        assert_eq!(put(text, MARKER, "new\nlines").unwrap(), text.replace("old", "new\r\nlines"));
        assert_eq!(remove(text, MARKER).unwrap(), "a\r\n\r\nb\r\n");
    }

    #[test]
    fn a_marker_in_the_body_does_not_end_the_block() {
        let text = put("a\n", MARKER, "<!-- x:end -->\nmore").unwrap();
        assert_eq!(remove(&text, MARKER).unwrap(), "a\n");
    }

    #[test]
    fn markers_that_make_no_single_pair_are_refused_with_their_line() {
        let line = |text: &str| find(text, MARKER).unwrap_err().line;
        assert_eq!(line("a\n<!-- x:begin -->\nb\n"), 2);
        assert_eq!(line("<!-- x:end -->\n<!-- x:begin -->\n"), 1);
        assert_eq!(line(&"<!-- x:begin -->\n<!-- x:end -->\n".repeat(2)), 3);
    }
}
