use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::ledger::{self, FilesClassified, UpdateFileClassification};

impl Command for UpdateFileClassification {
    type Output = Done<FilesClassified>;

    const SPEC: Spec = Spec {
        tool: "update_file_classification",
        verb: "update-file-classification",
        group: Group::Survey,
        summary: "Classify ledger files.",
        guidance: "`examined` means read whole. Retire a deleted file as `irrelevant`.",
        example: "fieldbook update-file-classification --subsystem-id cache --file-path a.rs --classification examined",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| ledger::classify(tx, &self)).map(Done::new)
    }
}
