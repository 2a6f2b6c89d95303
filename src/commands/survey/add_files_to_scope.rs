use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::ledger::{self, AddFilesToScope, FilesScoped};

impl Command for AddFilesToScope {
    type Output = Done<FilesScoped>;

    const SPEC: Spec = Spec {
        tool: "add_files_to_scope",
        verb: "add-files-to-scope",
        group: Group::Survey,
        summary: "List files in a subsystem's ledger.",
        guidance: "Never demotes one.",
        example: "fieldbook add-files-to-scope --subsystem-id cache --files 'src/cache/**'",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| ledger::add(tx, &self)).map(Done::new)
    }
}
