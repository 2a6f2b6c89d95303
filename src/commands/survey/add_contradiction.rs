use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::contradictions::{self, AddContradiction, ContradictionAdded};

impl Command for AddContradiction {
    type Output = Done<ContradictionAdded>;

    const SPEC: Spec = Spec {
        tool: "add_contradiction",
        verb: "add-contradiction",
        group: Group::Findings,
        summary: "Flag two records, claims or findings, by id, that conflict.",
        example: "fieldbook add-contradiction --a order --b empty --conflict-type \"Opposite readings\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| contradictions::add(tx, &self)).map(Done::new)
    }
}
