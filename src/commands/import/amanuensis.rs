use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Spec};
use crate::model::Result;
use crate::survey::import::{self, Source, SurveyImported};

#[derive(Deserialize, JsonSchema)]
pub struct ImportAmanuensis {
    /// Its memory.db, or the folder that holds it.
    database: PathBuf,
}

impl Command for ImportAmanuensis {
    type Output = SurveyImported;

    const SPEC: Spec = Spec {
        tool: "import_amanuensis",
        verb: "import amanuensis",
        group: Group::Share,
        summary: "Bring over a survey that Amanuensis recorded.",
        guidance: "Each citation is checked at its commit, and a status that the gates do not support is \
                   lowered. The source stays as it is, and a later run adds only what is new.",
        example: "fieldbook import amanuensis .amanuensis/memory.db",
        offer: Offer::Never,
        positionals: &["database"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<SurveyImported> {
        let source = Source::read(&cx.options().directory.join(&self.database))?;
        cx.write(|tx| import::import(tx, &source))
    }
}
