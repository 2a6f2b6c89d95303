//! An ADR's title, without its number and any status that is written into it.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::vocabulary::{label, only_status};
use crate::model::record::Status;

static NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
    let named = r"[^\w]*(?:[A-Z]+-)?(?:(?i-u:adr)(?:-[A-Za-z]+)?|Decision(?: Record)?)[-_ #]*[0-9]+(?:[-.][0-9]+)*\]?";
    pattern(&format!(
        r"^(?:{named}(?:\s*[.:：|]|\s|$)|ADR\s*[:：]|Title\s*:|\[[0-9]+\]|[0-9]+\s*[:：]\s|[0-9]+[.)]\s|0[0-9]+(?:\s*[.:：]|[-–—\s]|$)|[0-9]+ +[-–—])(?:\s*[-–—]+\s)?\s*"
    ))
});
/// `ADR-7-use-x` has only a hyphen after its number.
static HYPHENATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?i-u:adr)[-_ ]?[0-9]+[-–—]+\s*"));
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\s*[\[(【]([^\])】]+)[\])】]:?|[\[(（【]([^\])）】]+)[\])）】]\s*$|^(\w+):\s|\s[-–—]\s(\w+)$")
});

/// The title, unless the heading holds none, and the status that it is marked with.
pub fn read(heading: &str) -> (Option<String>, Option<String>) {
    let title = without_number(heading);
    let mark = MARK.captures_iter(&title).find_map(|captures| {
        let said = captures.iter().skip(1).flatten().next()?.as_str();
        let first = said.split(" by ").next()?;
        // "Proposal: …" and "… (final)" are ordinary titles.
        let is_mark = matches!(only_status(first)?, Status::Rejected | Status::Superseded | Status::Draft);
        is_mark.then(|| (captures.get_match().range(), said.to_owned()))
    });
    let (title, status) = match mark {
        Some((span, said)) => {
            (without_number([&title[..span.start], &title[span.end..]].concat().trim()), Some(said))
        }
        None => (title, None),
    };
    let is_title = !title.is_empty()
        && !["architecture decision record", "decision record"].contains(&label(&title).as_str());
    (is_title.then_some(title), status)
}

fn without_number(title: &str) -> String {
    let numbering = NUMBERING.find(title).or_else(|| HYPHENATED.find(title));
    title[numbering.map_or(0, |found| found.end())..].trim().to_owned()
}
