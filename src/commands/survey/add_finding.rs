use super::done;
use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::findings::{self, AddFinding};

impl Command for AddFinding {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "add_finding",
        verb: "add-finding",
        group: Group::Findings,
        summary: "File a defect with its evidence.",
        guidance: "Cite a symbol, line_range or exact excerpt.",
        example: "fieldbook add-finding < finding.json",
        offer: Offer::Core,
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(cx.write(|tx| findings::add(tx, &self))?)
    }
}
