//! The checks of a record or a claim, each with how it stands to the code.

use serde::Serialize;

use super::capitalised;
use crate::model::check::{CheckResult, CheckState};
use crate::model::{Item, Result};
use crate::view::badges::{Badge, Tone};
use crate::view::content::Content;
use crate::view::rows::Link;

#[derive(Serialize)]
pub struct CheckView {
    rule: String,
    badges: Vec<Badge>,
    found: Option<String>,
}

/// The checks of an item that is not live are listed without a result.
pub fn of(content: &Content, item: &Item) -> Vec<CheckView> {
    let mut results = content.knowledge.check_results(item).into_iter();
    let view = |rule: String| {
        let result = results.next();
        let badge = result.as_ref().map(|result| match result.state {
            CheckState::Holds => Badge::new("holds", Tone::Good, ""),
            CheckState::Violated => Badge::new("violated", Tone::Bad, ""),
            CheckState::Unknown => Badge::new("unknown", Tone::Muted, "It cannot be evaluated."),
        });
        CheckView {
            rule: capitalised(&rule),
            badges: Vec::from_iter(badge),
            found: result.map(|result| result.count.map_or(result.reason, |count| format!("Found: {count}"))),
        }
    };
    item.checks().describe().into_iter().map(view).collect()
}

/// The first places that a violated check counted.
pub fn places(content: &Content, result: &CheckResult) -> Result<Vec<Link>> {
    let places = result.places.iter();
    places
        .map(|place| Ok(Link { title: place.to_string(), href: content.named_path_href(&place.file_path)? }))
        .collect()
}
