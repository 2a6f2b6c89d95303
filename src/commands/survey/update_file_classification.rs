use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::ledger::{self, UpdateFileClassification};

impl Command for UpdateFileClassification {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let updated = cx.write(|tx| ledger::classify(tx, &self))?;
        done(json!({"subsystem_id": self.subsystem_id, "file_path": self.file_path, "updated": updated}))
    }
}
