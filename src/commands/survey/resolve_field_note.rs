use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::notes::{self, NoteRecorded, ResolveFieldNote};

impl Command for ResolveFieldNote {
    type Output = Done<NoteRecorded>;

    const SPEC: Spec = Spec {
        tool: "resolve_field_note",
        verb: "resolve-field-note",
        group: Group::Findings,
        summary: "Say what came of a lead.",
        example: "fieldbook resolve-field-note --id note-7k2m9x4q1b --follow-up \"Filed as two-clocks\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| notes::resolve(tx, &self)).map(Done::new)
    }
}
