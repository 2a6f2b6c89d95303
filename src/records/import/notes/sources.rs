//! Finds the files in which agents' hosts keep rules and memories.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::code::Workspace;
use crate::docs::selection::{file_name, is_document, is_markdown};
use crate::model::{Code, Error, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::PortablePath;

const CURSOR_RULES: &str = ".cursor/rules/";
const RULE_FOLDERS: [&str; 3] = [CURSOR_RULES, ".claude/rules/", ".github/instructions/"];
const SERENA_MEMORIES: &str = ".serena/memories/";
/// Claude Code's index of its memories, which may also hold some of its own.
const MEMORY_INDEX: &str = "MEMORY.md";

/// A file of notes.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub path: PathBuf,
    /// Its path in the project. One from outside has only the end of its path, behind `private:`,
    /// so that no path of this machine is kept.
    pub name: String,
    pub is_private: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    Rule,
    Memory,
    /// Any other markdown. Each of its sections is a note.
    Document,
}

impl Source {
    pub fn kind(&self) -> NoteKind {
        let is_memory = self.name.contains(SERENA_MEMORIES) || self.name.starts_with("private:memory/");
        match self.host_folder() {
            _ if is_memory && file_name(&self.name) != MEMORY_INDEX => NoteKind::Memory,
            Some(_) if !is_memory => NoteKind::Rule,
            _ => NoteKind::Document,
        }
    }

    /// The folder that it is about, with a `/` at its end unless it is the root.
    pub fn scope(&self) -> &str {
        match self.host_folder() {
            _ if self.name.starts_with("private:") => "",
            Some(at) => &self.name[..at],
            None => &self.name[..self.name.len() - file_name(&self.name).len()],
        }
    }

    /// The folder that its globs start from. Outside a host's folder that is the root.
    pub fn glob_scope(&self) -> &str {
        if self.host_folder().is_some() { self.scope() } else { "" }
    }

    /// A glob of this file, as one from the root. To Cursor, a glob without a folder matches in any.
    pub fn glob_from_root(&self, glob: &str) -> String {
        let is_anywhere = self.name.contains(CURSOR_RULES) && !glob.contains('/') && glob != "**";
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        format!("{}{}{glob}", self.glob_scope(), if is_anywhere { "**/" } else { "" })
    }

    fn host_folder(&self) -> Option<usize> {
        host_folder(&self.name)
    }
}

fn host_folder(path: &str) -> Option<usize> {
    RULE_FOLDERS.iter().chain([&SERENA_MEMORIES]).find_map(|folder| path.find(folder))
}

/// The rules and memories of this project. `claude_dir` is Claude Code's own folder.
pub fn find(workspace: &Workspace, claude_dir: Option<&Path>) -> Result<Vec<Source>> {
    let (root, files) = (workspace.root(), workspace.files()?);
    let shared = files
        .iter()
        .filter(|file| host_folder(file).is_some() && is_document(file))
        .map(|file| root.join(file));
    let folders = RULE_FOLDERS.iter().chain([&SERENA_MEMORIES]).map(|folder| root.join(folder));
    let folders = folders.filter(|folder| folder.real_path().is_ok_and(|real| real == *folder));
    let others = folders
        .chain(claude_dir.map(|dir| claude_memory(workspace, dir)))
        .flat_map(|folder| markdown_under(&folder));
    sources(workspace, shared.filter(|path| path.symlink_metadata().is_ok()).chain(others))
}

/// These files, and the markdown in these folders.
pub fn named(workspace: &Workspace, paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    for path in paths {
        let found = match path.real_path() {
            Ok(folder) if folder.is_dir() => markdown_under(&folder),
            Ok(file) => vec![file],
            Err(_) => Vec::new(),
        };
        if found.is_empty() {
            let message = format!("there are no notes at {}", path.display());
            return Err(Error::new(
                Code::FileNotFound,
                message,
                "Name markdown files, or folders that hold some.",
            ));
        }
        files.extend(found);
    }
    sources(workspace, files.into_iter())
}

fn sources(workspace: &Workspace, paths: impl Iterator<Item = PathBuf>) -> Result<Vec<Source>> {
    let (shared, mut paths) = (workspace.files()?, paths.collect::<Vec<_>>());
    paths.sort();
    paths.dedup();
    let source = |path: &PathBuf| {
        let name = match path.strip_prefix(workspace.root()) {
            Ok(inside) => inside.to_portable_lossy(),
            Err(_) => format!("private:{}", telling_end(path, &paths).to_portable_lossy()),
        };
        Source { is_private: shared.binary_search(&name).is_err(), name, path: path.clone() }
    };
    Ok(paths.iter().map(source).collect())
}

/// A file's name with its folder, and with as many more as it takes to tell it from the others.
fn telling_end(path: &Path, all: &[PathBuf]) -> PathBuf {
    let parts: Vec<_> = path.iter().collect();
    let mut ends = (0..parts.len().saturating_sub(1)).rev().map(|start| PathBuf::from_iter(&parts[start..]));
    ends.find(|end| all.iter().all(|other| other == path || !other.ends_with(end))).unwrap_or_default()
}

/// Claude Code names a project's folder for the path of its main checkout, with a hyphen for each sign.
fn claude_memory(workspace: &Workspace, claude_dir: &Path) -> PathBuf {
    let git_dir =
        workspace.git().map(|git| git.layout().common_dir.as_path()).filter(|dir| dir.ends_with(".git"));
    let checkout = git_dir.and_then(Path::parent).unwrap_or(workspace.root());
    let name = checkout.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    claude_dir.join("projects").join(name).join("memory")
}

fn markdown_under(folder: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).filter_entry(|entry| {
        ![".git", ".fieldbook", "node_modules"].iter().any(|name| entry.file_name() == *name)
    });
    let files = walk.build().flatten().map(ignore::DirEntry::into_path);
    files
        .filter(|path| !path.is_dir() && is_markdown(&path.file_name().unwrap_or_default().to_string_lossy()))
        .collect()
}
