//! The knowledge that a project already has, for a base that has none yet.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Snapshot;
use crate::docs::is_history;
use crate::docs::selection::{is_document, is_instruction_file};
use crate::model::{Kind, Result, ids};
use crate::records::import::notes::sources;

const AMANUENSIS_STORE: &str = ".amanuensis/memory.db";
const ADR_FOLDERS: [&str; 5] = ["adr", "adrs", "decisions", "decision-records", "architecture-decisions"];
/// How many files or folders of one kind are named.
const NAMED: usize = 3;

/// Something to import or check.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Found {
    pub what: String,
    /// What to run in a shell, at the project's root.
    pub command: String,
}

/// Nothing once the base holds any knowledge. Only names are looked at, so it is quick enough for a hook.
/// With Claude Code's folder, its private notes on this project are counted too.
pub fn found_in(base: &Snapshot, claude_dir: Option<&Path>) -> Result<Vec<Found>> {
    let kinds =
        [Kind::Record, Kind::Subsystem, Kind::Claim, Kind::Finding, Kind::Term, Kind::Note, Kind::Carried];
    for kind in kinds {
        if base.store().total(kind)? > 0 {
            return Ok(Vec::new());
        }
    }
    let (root, files) = (base.workspace().root(), base.workspace().files()?);
    let documents: Vec<&str> = files.iter().map(String::as_str).filter(|path| is_document(path)).collect();
    let mut found = Vec::new();
    let mut add =
        |what: String, command: &str| found.push(Found { what, command: format!("fieldbook {command}") });
    // `check-docs` needs git's history.
    let mut first: Vec<&str> = documents.iter().copied().filter(|path| !is_history(path, b"")).collect();
    if !first.is_empty() && base.workspace().revision()?.is_some() {
        first.sort_by_key(|path| (path.matches('/').count(), !is_instruction_file(path)));
        add(format!("Documents that may name code which is gone: {}", some_of(&first)), "check-docs");
    }
    let (private, shared): (Vec<_>, Vec<_>) =
        sources::find(base.workspace(), claude_dir)?.into_iter().partition(|source| source.is_private);
    if !shared.is_empty() {
        let names: Vec<String> = shared.into_iter().map(|source| source.name).collect();
        add(format!("Rules and notes for agents: {}", some_of(&names)), "import notes");
    }
    if !private.is_empty() {
        add(
            format!("Private notes, which are imported only when named: {}", private.len()),
            "import notes --dry-run",
        );
    }
    for (folder, count) in adr_folders(&documents).into_iter().take(NAMED) {
        add(format!("Decision records: {count} in {folder}"), &format!("import adr {folder}"));
    }
    if root.join(AMANUENSIS_STORE).is_file() {
        add("A survey by Amanuensis".to_owned(), &format!("import amanuensis {AMANUENSIS_STORE}"));
    }
    Ok(found)
}

/// Each folder of ADRs with its count of numbered files. An agent will run the command that names it, so
/// a folder whose path would need quoting is passed over.
fn adr_folders<'a>(documents: &[&'a str]) -> BTreeMap<&'a str, usize> {
    let mut folders = BTreeMap::new();
    for (folder, file) in documents.iter().filter_map(|path| path.rsplit_once('/')) {
        let name = folder.rsplit('/').next().unwrap_or(folder).to_lowercase();
        let is_plain = folder.split('/').all(|part| ids::is_name(part.trim_start_matches(['.', '_'])));
        if is_plain && ADR_FOLDERS.contains(&&*name) && file.contains(|c: char| c.is_ascii_digit()) {
            *folders.entry(folder).or_default() += 1;
        }
    }
    folders
}

fn some_of(paths: &[impl AsRef<str>]) -> String {
    let named: Vec<&str> = paths.iter().take(NAMED).map(AsRef::as_ref).collect();
    match paths.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
