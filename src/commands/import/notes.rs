use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Spec, setup};
use crate::model::Result;
use crate::records::import::ImportReport;
use crate::records::import::notes::{self, sources};

#[derive(Deserialize, JsonSchema)]
pub struct ImportNotes {
    /// Markdown files or folders; default: the rules and memories that the project shares
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Show what would be imported, and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Command for ImportNotes {
    type Output = ImportReport;

    const SPEC: Spec = Spec {
        tool: "import_notes",
        verb: "import notes",
        group: Group::Share,
        summary: "Turn agents' rules and memories, or any markdown, into draft records.",
        guidance: "Private notes are only listed, until you name them. A later run brings in only what has changed.",
        example: "fieldbook import notes AGENTS.md --dry-run",
        offer: Offer::Never,
        positionals: &["paths..."],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<ImportReport> {
        let (private, chosen) = {
            let base = cx.base_at(&cx.location()?)?;
            if self.paths.is_empty() {
                let found = sources::find(base.workspace(), setup::machine(cx)?.claude_folder().as_deref())?;
                found.into_iter().partition(|source| source.is_private)
            } else {
                let paths: Vec<PathBuf> =
                    self.paths.iter().map(|path| cx.options().directory.join(path)).collect();
                (Vec::new(), sources::named(base.workspace(), &paths)?)
            }
        };
        if chosen.is_empty() && private.is_empty() {
            cx.note("No rules or memories were found. Any markdown can be named, as in `fieldbook import notes AGENTS.md`.");
        }
        let allows_secrets = cx.request().allows_secrets;
        let report = if self.dry_run {
            notes::plan(&*cx.base_at(&cx.location()?)?, &chosen, allows_secrets)?.1
        } else {
            cx.write(|tx| {
                let (drafts, report) = notes::plan(tx, &chosen, allows_secrets)?;
                drafts.into_iter().try_for_each(|draft| tx.emit(draft)).map(|()| report)
            })?
        };
        let private = private.iter().map(|source| source.path.display().to_string()).collect();
        Ok(ImportReport { dry_run: self.dry_run, private, ..report })
    }
}
