//! A review as JSON, for a terminal, for a pull request and for GitHub Actions.

pub mod github;
pub mod markdown;
mod page;
mod terminal;
#[cfg(test)]
mod tests;
mod wording;

use schemars::JsonSchema;
use serde::Serialize;

pub use page::{ReviewPage, Row};
pub use wording::{field_lines, field_name};

use super::Output;
use super::terminal::Printer;

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "ReviewPage")]
pub enum ReviewOutput {
    Page(Box<ReviewPage>),
    /// Markdown or annotations, which have no JSON.
    Text {
        text: String,
        has_failed: bool,
    },
}

impl Output for ReviewOutput {
    fn terminal(&self, out: &mut Printer) {
        match self {
            Self::Page(page) => terminal::write(out, page),
            Self::Text { text, .. } => out.preformatted(text),
        }
    }

    fn text(&self) -> Option<String> {
        match self {
            Self::Page(_) => None,
            Self::Text { text, .. } => Some(text.clone()),
        }
    }

    fn has_json(&self) -> bool {
        matches!(self, Self::Page(_))
    }

    fn has_failed(&self) -> bool {
        match self {
            Self::Page(page) => !page.review.failed.is_empty(),
            Self::Text { has_failed, .. } => *has_failed,
        }
    }
}
