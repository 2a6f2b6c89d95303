//! What every format of a review says alike.

use crate::knowledge::review::ReviewedCitation;

pub const IN_DOUBT_REMEDY: &str = "If it still holds, run `fieldbook reanchor <id> --note \"<why>\"`. If not, supersede, invalidate or close it.";

pub fn citation_line(citation: &ReviewedCitation) -> String {
    let reason = citation.drift.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("{}: {}{reason}", citation.place(), citation.drift.state)
}
