//! What the set-up needs to know about the computer that it runs on.

use std::path::{Path, PathBuf};

use super::program;
use crate::platform::links::RealPath;
use crate::platform::paths::PortablePath;

/// The name under which committed configuration finds the program on every machine.
pub const PROGRAM_NAME: &str = "fieldbook";

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The project's root, without symbolic links.
    pub project: PathBuf,
    pub home: Option<PathBuf>,
    /// The running program; empty when Fieldbook is a library in another.
    pub program: PathBuf,
    /// `PATH`.
    pub search_path: Vec<PathBuf>,
    /// `CLAUDE_CONFIG_DIR`.
    pub claude_dir: Option<PathBuf>,
    /// `CODEX_HOME`.
    pub codex_dir: Option<PathBuf>,
    /// `XDG_CONFIG_HOME`, or on Windows `APPDATA`.
    pub config_dir: Option<PathBuf>,
}

impl Machine {
    /// Where Claude Code keeps the user's own files.
    pub fn claude_folder(&self) -> Option<PathBuf> {
        self.claude_dir.clone().or_else(|| Some(self.home.as_ref()?.join(".claude")))
    }

    /// A path as a person would name it: from the project's root, or else from `~`.
    pub fn name(&self, path: &Path) -> String {
        let in_home = self.home.as_ref().and_then(|home| path.strip_prefix(home).ok());
        let is_project_nearer = self.home.as_ref().is_none_or(|home| !home.starts_with(&self.project));
        match (path.strip_prefix(&self.project), in_home) {
            (Ok(inside), _) if is_project_nearer || in_home.is_none() => inside.to_portable_lossy(),
            (_, Some(inside)) => format!("~/{}", inside.to_portable_lossy()),
            _ => path.display().to_string(),
        }
    }

    /// The file that the program's bare name would start from `folder`.
    pub(super) fn program_in(folder: &Path) -> PathBuf {
        folder.join(PROGRAM_NAME).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The folders of `PATH` that a host will have too.
    pub(super) fn lasting_path(&self) -> impl Iterator<Item = &Path> {
        let folders = self.search_path.iter().map(PathBuf::as_path);
        folders.filter(|folder| folder.is_absolute() && !program::is_lent(folder))
    }

    /// What the program's bare name would start, if that is the running program.
    pub(super) fn link_on_path(&self) -> Option<PathBuf> {
        let first = self.lasting_path().map(Self::program_in).find(|path| path.is_file())?;
        (first.real_path().ok()? == self.program.real_path().ok()?).then_some(first)
    }

    /// The program's full path. A package manager's link outlives the release that it leads to.
    pub fn lasting_program(&self) -> String {
        let elsewhere = self.link_on_path().or_else(|| program::keeping_place(self));
        let path = elsewhere.as_ref().unwrap_or(&self.program).to_portable();
        path.filter(|path| !path.is_empty()).unwrap_or_else(|| PROGRAM_NAME.to_owned())
    }

    /// Where notes and copies are kept that belong to no project.
    pub fn state_dir(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(".local/state/fieldbook"))
    }

    /// Whether `command` names this program or another copy of it.
    pub fn is_our_program(&self, command: &str) -> bool {
        let command = Path::new(command);
        command == self.program || command.file_stem().is_some_and(|name| name == PROGRAM_NAME)
    }
}
