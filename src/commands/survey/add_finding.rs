use super::done::Done;
use crate::commands::search::WithSimilar;
use crate::commands::{Command, Context, Group, Offer, Spec, Stdin};
use crate::model::Result;
use crate::survey::findings::{self, AddFinding, FindingRecorded};

impl Command for AddFinding {
    type Output = WithSimilar<Done<FindingRecorded>>;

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

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| {
            let finding = findings::add(tx, &self)?;
            WithSimilar::new(tx, finding.finding_id.key(), Done::new(finding))
        })
    }
}
