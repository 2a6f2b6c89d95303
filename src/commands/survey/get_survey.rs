use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Paging, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::listing::{Listing, Selection};

#[derive(Deserialize, JsonSchema)]
pub struct GetSurvey {
    #[serde(flatten)]
    selection: Selection,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for GetSurvey {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "get_survey",
        verb: "get-survey",
        group: Group::Ask,
        summary: "List one kind of survey item, with live drift.",
        example: "fieldbook get-survey findings --state open --severity high",
        positionals: &["kind"],
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let base = cx.base()?;
        let listing = Listing::new(&base, &self.selection)?;
        let rest = listing.items(self.paging.skip()?);
        Reply::of(cx.page_from(&self.paging, listing.ids.len(), rest)?)
    }
}
