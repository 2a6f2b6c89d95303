use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::notes::{self, AddFieldNote, NoteRecorded};

impl Command for AddFieldNote {
    type Output = Done<NoteRecorded>;

    const SPEC: Spec = Spec {
        tool: "add_field_note",
        verb: "add-field-note",
        group: Group::Findings,
        summary: "Note a lead that is not yet a finding.",
        example: "fieldbook add-field-note --category anomaly --observation \"Two clocks\" --location src/cache.rs:40",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| notes::add(tx, &self)).map(Done::new)
    }
}
