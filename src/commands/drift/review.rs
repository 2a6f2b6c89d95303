use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Paging, Spec, Stdin};
use crate::knowledge::review::{self, FailOn};
use crate::model::Result;
use crate::render::review::{ReviewOutput, ReviewPage, Row, github, markdown};

#[derive(Deserialize, JsonSchema)]
pub struct Review {
    /// A...B; default: the uncommitted changes
    range: Option<String>,
    #[serde(default)]
    format: Format,
    /// Exit 1 on any of these
    #[serde(default)]
    fail_on: Vec<FailOn>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Markdown,
    Github,
}

impl Command for Review {
    type Output = ReviewOutput;

    const SPEC: Spec = Spec {
        tool: "review",
        verb: "review",
        group: Group::Check,
        summary: "What knowledge a diff violates, puts in doubt, changes and adds.",
        guidance: "Call it before committing.",
        example: "fieldbook review origin/main...HEAD --format markdown --fail-on violated,drifted",
        offer: Offer::Core,
        positionals: &["range"],
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<ReviewOutput> {
        let review = review::review(&*cx.base()?, self.range.as_deref(), &self.fail_on)?;
        let has_failed = !review.failed.is_empty();
        Ok(match self.format {
            Format::Markdown => ReviewOutput::Text { text: markdown::write(&review), has_failed },
            Format::Github => ReviewOutput::Text { text: github::write(&review), has_failed },
            Format::Json => {
                let page = cx.page(&self.paging, Row::all_in(&review), Ok)?;
                let (count, next_cursor) = (page.items.len(), page.next_cursor);
                ReviewOutput::Page(ReviewPage::new(review, self.paging.skip()?, count, next_cursor).into())
            }
        })
    }
}
