use crate::commands::{Command, Context, Group, Offer, Spec, Stdin};
use crate::knowledge::Knowledge;
use crate::knowledge::brief::{Brief, GetBrief};
use crate::model::Result;

impl Command for GetBrief {
    type Output = Brief;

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

    fn run(self, cx: &Context) -> Result<Brief> {
        Knowledge::with_pinned(&*cx.base()?, &cx.pinned_bases()?).brief(&self)
    }
}
