//! Setting agent hosts up, and taking that out again.

mod install;
mod report;
mod uninstall;

use super::{Context, Definition};
use crate::model::Result;
use crate::setup::Machine;

pub const COMMANDS: &[Definition] =
    &[Definition::of::<install::Install>(), Definition::of::<uninstall::Uninstall>()];

/// Where Claude Code keeps its private notes, if the user has a home folder.
pub fn claude_folder(cx: &Context) -> Option<std::path::PathBuf> {
    machine(cx).ok()?.claude_folder()
}

pub fn machine(cx: &Context) -> Result<Machine> {
    let Machine { program, search_path, claude_dir, codex_dir, config_dir, .. } =
        cx.options().machine.clone();
    let (project, home) = (cx.place()?.root.clone(), cx.options().home.clone());
    Ok(Machine { project, home, program, search_path, claude_dir, codex_dir, config_dir })
}
