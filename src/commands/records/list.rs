use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Spec};
use crate::knowledge::records::list::ListedRecord;
use crate::model::Result;
use crate::records::lookup;
use crate::render;
use crate::store::RecordFilter;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    #[serde(rename = "type")]
    type_name: Option<String>,
    tag: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for List {
    type Output = render::List<ListedRecord>;

    const SPEC: Spec = Spec {
        tool: "kb_list",
        verb: "list",
        summary: "List records with their status and anchors.",
        example: "fieldbook list decision",
        positionals: &["type"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<render::List<ListedRecord>> {
        let base = cx.base()?;
        let filter = RecordFilter {
            tag: self.tag.as_deref().map(str::trim),
            ..lookup::of_type(base.store(), self.type_name.as_deref())?
        };
        let ids = base.store().record_ids(filter)?;
        cx.page(&self.paging, ids, |id| ListedRecord::read(base.store(), &id)).map(render::List)
    }
}
