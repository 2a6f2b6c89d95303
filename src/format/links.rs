//! The records that a body links to.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::model::ids::is_record_id;

/// The ids that the body of record `id` links to, once each, in order. They need not exist.
pub fn record_links(id: &str, body: &str) -> Vec<String> {
    if !body.contains(".md") {
        return Vec::new();
    }
    let mut seen = HashSet::new();
    Parser::new_ext(body, Options::ENABLE_FOOTNOTES)
        .filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) => linked_id(id, &dest_url),
            _ => None,
        })
        .filter(|target| target != id && seen.insert(target.clone()))
        .collect()
}

/// The id that a link in record `from` leads to, unless it leaves the base or is no record's file.
pub fn linked_id(from: &str, destination: &str) -> Option<String> {
    let path = destination.split(['#', '?']).next()?;
    if path.starts_with("//") || path.split('/').next()?.contains(':') {
        return None;
    }
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let mut segments: Vec<&str> = if path.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    segments.pop();
    for segment in path.strip_suffix(".md")?.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    Some(segments.join("/")).filter(|id| is_record_id(id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_relative_or_start_at_the_root() {
        let body = "[a](./a.md) [b](../b.md#top) [c](/c/d.md) [e](<e f.md>) [g](g%20h.md \"G\") [i][ref]\n\n\
                    [^note]: [j](j.md) and [a again](a.md)\n\n[ref]: i.md";
        assert_eq!(record_links("t/x", body), ["t/a", "b", "c/d", "t/e f", "t/g h", "t/i", "t/j"]);
    }

    #[test]
    fn code_images_and_outside_places_are_no_links() {
        let body = "`[a](a.md)` ![b](b.md) [c](https://example.com/c.md) [d](../d.md) [me](x.md) \
                    [index](index.md) [e](//host/e.md)\n\n```\n[f](f.md)\n```";
        assert_eq!(record_links("x", body), [""; 0]);
    }
}
