use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::brief::{self, GetBrief};

impl Command for GetBrief {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "get_brief",
        verb: "get-brief",
        group: Group::Ask,
        summary: "The records, claims and findings that bear on a task, within a budget.",
        example: "fieldbook get-brief \"Bound the cache by bytes\" --paths src/cache.rs",
        offer: Offer::Core,
        positionals: &["task..."],
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        brief::compose(&*cx.base()?, &self).map(Reply::of_json)
    }
}
