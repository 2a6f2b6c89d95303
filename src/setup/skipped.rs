//! When a host does not read the instructions file that a team shares.

use std::fs;
use std::path::{Path, PathBuf};

use super::config::{Config, Toml};
use super::host::{Part, Target};
use super::{Host, Scope, instructions};
use crate::platform::links::RealPath;

/// How much of a project's instructions Codex reads, unless `CODEX_LIMIT_KEY` is set.
const CODEX_READS_BYTES: usize = 32 << 10;
const CODEX_LIMIT_KEY: &str = "project_doc_max_bytes";

/// Claude Code reads `AGENTS.md` only if none of these is in the project or in a folder above it.
const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

/// The file of one person's instructions that belongs beside `shared`, whether or not it exists.
pub fn personal_file(target: &Target, shared: &Path) -> Option<PathBuf> {
    match (target.host, target.scope) {
        (Host::Codex, _) => Some(shared.with_file_name("AGENTS.override.md")),
        (Host::Claude, Scope::Project) => Some(target.root.join("CLAUDE.local.md")),
        _ => None,
    }
}

/// The personal file, if the host reads it instead of `shared`. It needs the instructions too.
pub fn read_instead(target: &Target, shared: &Path) -> Option<PathBuf> {
    let personal = personal_file(target, shared).filter(|path| path.is_file())?;
    let text = fs::read_to_string(&personal).unwrap_or_default();
    let hides = match (target.host, target.scope) {
        // In a project, even an empty file takes the other's place.
        (Host::Codex, Scope::Project) => true,
        (Host::Codex, Scope::User) => !text.trim().is_empty(),
        _ => is_agents_file(shared) && !text.contains("@AGENTS.md") && !text.contains("@./AGENTS.md"),
    };
    let is_link_to_shared = personal.real_path().ok() == shared.real_path().ok();
    (hides && !is_link_to_shared).then_some(personal)
}

fn is_agents_file(path: &Path) -> bool {
    path.ends_with("AGENTS.md")
}

/// Why the host will still not read the instructions, and what a person can do about that.
pub fn why_unread(target: &Target) -> Option<(String, String)> {
    let (_, path) = target.parts().into_iter().rfind(|(part, _)| *part == Part::Instructions)?;
    let (machine, name) = (target.machine, target.machine.name(&path));
    match (target.host, target.scope) {
        (Host::Claude, Scope::Project) if is_agents_file(&path) => {
            let users = machine.home.as_ref().and_then(|home| home.join(CLAUDE_FILES[1]).real_path().ok());
            let above =
                target.root.ancestors().skip(1).flat_map(|dir| CLAUDE_FILES.map(|file| dir.join(file)));
            let hiding = above.filter(|file| file.is_file()).find(|file| file.real_path().ok() != users)?;
            let is_imported = target.root.join(CLAUDE_FILES[2]).is_file();
            (!is_imported).then(|| {
                (
                    format!("{name} is skipped, because there is {}", machine.name(&hiding)),
                    "Make a CLAUDE.local.md in the project that holds the line `@AGENTS.md`.".to_owned(),
                )
            })
        }
        (Host::Codex, Scope::Project) => {
            let end = instructions::end_of_block(&target.open(&path).ok()?)?;
            let scopes = [Some(*target), Target::new(machine, Host::Codex, Scope::User).ok()];
            let mut configs =
                scopes.iter().flatten().flat_map(Target::parts).filter(|(part, _)| *part == Part::Server);
            let limit = configs.find_map(|(_, path)| {
                let config = Toml::parse(&fs::read_to_string(path).ok()?).ok()?;
                config.value()[CODEX_LIMIT_KEY]
                    .as_str()?
                    .split('#')
                    .next()?
                    .trim()
                    .replace('_', "")
                    .parse()
                    .ok()
            });
            let limit = limit.unwrap_or(CODEX_READS_BYTES);
            (end > limit).then(|| {
                (
                    format!("{name} has the short instructions past the {limit} bytes that are read of it"),
                    format!("Move them up, with their markers, or raise `{CODEX_LIMIT_KEY}`."),
                )
            })
        }
        _ => None,
    }
}
