use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::contradictions::{self, ContradictionResolved, ResolveContradiction};

impl Command for ResolveContradiction {
    type Output = Done<ContradictionResolved>;

    const SPEC: Spec = Spec {
        tool: "resolve_contradiction",
        verb: "resolve-contradiction",
        group: Group::Findings,
        summary: "Settle a contradiction, with evidence.",
        guidance: "The loser is closed.",
        example: "fieldbook resolve-contradiction < resolution.json",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| contradictions::resolve(tx, &self)).map(Done::new)
    }
}
