use std::fs::File;
use std::io::Read;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Spec};
use crate::format;
use crate::model::limits::MAX_SARIF_BYTES;
use crate::model::{Code, Error, IoContext, Result};
use crate::survey::sarif::{self, SarifImport};

#[derive(Deserialize, JsonSchema)]
pub struct ImportSarif {
    /// A SARIF 2.1.0 log of this checkout.
    file: String,
    /// Where the project was when it was analysed, if the log's paths do not show it.
    source_root: Option<String>,
}

impl Command for ImportSarif {
    type Output = SarifImport;

    const SPEC: Spec = Spec {
        tool: "import_sarif",
        verb: "import sarif",
        group: Group::Share,
        summary: "Record an analyser's results as field notes with evidence.",
        guidance: "A result that a note reports already is left out, even if its lines have moved.",
        example: "fieldbook import sarif ruff.sarif",
        offer: Offer::Never,
        positionals: &["file"],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<SarifImport> {
        let (path, mut bytes) = (cx.options().directory.join(&self.file), Vec::new());
        File::open(&path)
            .and_then(|file| file.take(MAX_SARIF_BYTES + 1).read_to_end(&mut bytes))
            .context("read", &path)?;
        if bytes.len() as u64 > MAX_SARIF_BYTES {
            let fact = format!("{} is larger than the limit of {} MiB", self.file, MAX_SARIF_BYTES >> 20);
            return Err(Error::new(
                Code::LimitExceeded,
                fact,
                "Run the analyser on fewer rules or files at a time.",
            ));
        }
        let runs = format::sarif::read(&bytes, &self.file)?;
        cx.write(|tx| sarif::import(tx, &runs, self.source_root.as_deref()))
    }
}
