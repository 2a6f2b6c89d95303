use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Spec};
use crate::format::period::Period;
use crate::knowledge::records::list::{self, ListedRecord};
use crate::model::Result;
use crate::model::record::Status;
use crate::records::lookup;
use crate::render;
use crate::store::RecordFilter;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    #[serde(rename = "type")]
    type_name: Option<String>,
    #[serde(default)]
    tag: Vec<String>,
    #[serde(default)]
    status: Vec<Status>,
    since: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for List {
    type Output = render::List<ListedRecord>;

    const SPEC: Spec = Spec {
        tool: "kb_list",
        verb: "list",
        summary: "List records with their status, anchors, date and author.",
        example: "fieldbook list decision --status proposed --since 30d",
        positionals: &["type"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<render::List<ListedRecord>> {
        let base = cx.base()?;
        let filter = RecordFilter {
            tags: &self.tag,
            statuses: &self.status,
            ..lookup::of_type(base.store(), self.type_name.as_deref())?
        };
        let ids = list::ids(base.store(), filter, Period::read(self.since.as_deref(), None, base.now())?)?;
        cx.page(&self.paging, ids, |id| ListedRecord::read(base.store(), &id)).map(render::List)
    }
}
