use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::terms::{self, DefineTerm, TermDefined};

impl Command for DefineTerm {
    type Output = Done<TermDefined>;

    const SPEC: Spec = Spec {
        tool: "define_term",
        verb: "define-term",
        group: Group::Survey,
        summary: "Define a word of this codebase, with evidence.",
        example: "fieldbook define-term --term entry --gloss \"One cached response\" --citations src/cache.rs",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| terms::define(tx, &self)).map(Done::new)
    }
}
