use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Spec};
use crate::model::Result;
use crate::records::import::ImportReport;
use crate::records::import::adr::{self, Folder};

#[derive(Deserialize, JsonSchema)]
pub struct ImportAdr {
    /// The folder that holds the ADRs. Its subfolders are read too.
    folder: PathBuf,
}

impl Command for ImportAdr {
    type Output = ImportReport;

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

    fn run(self, cx: &Context) -> Result<ImportReport> {
        let folder = Folder::read(&cx.options().directory.join(&self.folder), &cx.place()?.root)?;
        cx.write(|tx| adr::import(tx, &folder))
    }
}
