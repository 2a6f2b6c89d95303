use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Paging, Spec, Stdin};
use crate::knowledge::Knowledge;
use crate::knowledge::listing::{Listed, Listing, Selection};
use crate::model::Result;
use crate::render::Page;

#[derive(Deserialize, JsonSchema)]
pub struct GetSurvey {
    #[serde(flatten)]
    selection: Selection,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for GetSurvey {
    type Output = Page<Listed>;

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

    fn run(self, cx: &Context) -> Result<Page<Listed>> {
        let base = cx.base()?;
        let knowledge = Knowledge::new(&base);
        let listing = Listing::new(&knowledge, &self.selection)?;
        let rest = listing.items(self.paging.skip()?);
        cx.page_from(&self.paging, listing.ids.len(), rest)
    }
}
