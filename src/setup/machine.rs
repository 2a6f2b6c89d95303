//! What the set-up needs to know about the computer that it runs on.

use std::path::{Path, PathBuf};

/// The name under which committed configuration finds the program on every machine.
pub const PROGRAM_NAME: &str = "fieldbook";

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The project's root, without symbolic links.
    pub project: PathBuf,
    pub home: Option<PathBuf>,
    /// The running program.
    pub program: PathBuf,
    /// `CLAUDE_CONFIG_DIR`.
    pub claude_dir: Option<PathBuf>,
    /// `CODEX_HOME`.
    pub codex_dir: Option<PathBuf>,
    /// `XDG_CONFIG_HOME`.
    pub config_dir: Option<PathBuf>,
}

impl Machine {
    /// A path as a person would name it: from the project's root, or else from `~`.
    pub fn name(&self, path: &Path) -> String {
        let in_home = self.home.as_ref().and_then(|home| path.strip_prefix(home).ok());
        let is_project_nearer = self.home.as_ref().is_none_or(|home| !home.starts_with(&self.project));
        match (path.strip_prefix(&self.project), in_home) {
            (Ok(inside), _) if is_project_nearer || in_home.is_none() => inside.display().to_string(),
            (_, Some(inside)) => format!("~/{}", inside.display()),
            _ => path.display().to_string(),
        }
    }

    /// Whether `command` names this program or another copy of it.
    pub fn is_our_program(&self, command: &str) -> bool {
        let command = Path::new(command);
        command == self.program || command.file_stem().is_some_and(|name| name == PROGRAM_NAME)
    }
}
