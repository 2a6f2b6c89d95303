use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Paging, Reply, Spec};
use crate::model::Result;
use crate::records::{list, lookup};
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
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_list",
        verb: "list",
        summary: "List records with their status and anchors.",
        example: "fieldbook list decision",
        positionals: &["type"],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let base = cx.base()?;
        let filter = RecordFilter {
            tag: self.tag.as_deref().map(str::trim),
            ..lookup::of_type(base.store(), self.type_name.as_deref())?
        };
        let ids = base.store().record_ids(filter)?;
        Ok(cx.page(&self.paging, ids, |id| list::entry(base.store(), &id))?.into_array())
    }
}
