use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Reply, Spec};
use crate::model::Result;
use crate::records::import::{self, Folder};

#[derive(Deserialize, JsonSchema)]
pub struct ImportAdr {
    /// The folder that holds the ADRs. Its subfolders are read too.
    folder: PathBuf,
}

impl Command for ImportAdr {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "import_adr",
        verb: "import adr",
        group: Group::Share,
        summary: "Turn MADR or Nygard files into decisions.",
        guidance: "Status, date and supersession come along. A later run brings in only what has changed.",
        example: "fieldbook import adr docs/decisions",
        offer: Offer::Never,
        positionals: &["folder"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let folder = Folder::read(&cx.options().directory.join(&self.folder), &cx.place()?.root)?;
        let report = cx.write(|tx| import::import(tx, &folder))?;
        let failed = !report.ok;
        Ok(Reply::of(report)?.failing(failed))
    }
}
