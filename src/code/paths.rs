//! Which paths may be cited. Cited text is exported, so nothing outside the project's code may be.

use std::path::Path;

use super::workspace::Workspace;
use crate::git::Git;
use crate::model::{Code, Error, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::{PortablePath, spelling_on_disk};

/// A folder of any name is a base if it has all the files of one of these sets.
const SIGNS_OF_A_BASE: [&[&str]; 3] =
    [&["log.jsonl", "INDEX.md"], &["log.jsonl", ".gitattributes"], &[".log-layout"]];
const OWN_FILES: &str = "Cite the project's own files, and refer to a record by its id.";

impl Workspace {
    /// The path from the root, with links followed, unless it is one that may not be cited. It need not exist.
    pub fn check_path(&self, path: &str) -> Result<String> {
        let path = self.contain(path)?;
        if !self.is_in_head(&path)? {
            self.refuse_ignored(&path)?;
        }
        Ok(path)
    }

    /// As [`Workspace::check_path`], but without asking git whether the path is ignored.
    pub fn contain(&self, typed: &str) -> Result<String> {
        let refuse =
            |fact: &str, hint: &str| Err(Error::new(Code::PathRefused, format!("{typed:?} {fact}"), hint));
        let from_root = "Give a path from the project's root, such as src/main.rs.";
        let parts: Vec<&str> =
            typed.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        match typed.trim().as_bytes() {
            [b'/' | b'\\', ..] => return refuse("is absolute", from_root),
            [drive, b':', ..] if drive.is_ascii_alphabetic() => {
                return refuse("has a drive letter", from_root);
            }
            _ if parts.contains(&"..") => return refuse("has a `..` segment", from_root),
            _ if parts.is_empty() || typed.contains(char::is_control) => {
                return refuse("names no file", from_root);
            }
            _ => {}
        }
        let Some(path) = self.follow_links(&parts) else {
            return refuse("goes through a link that leaves the workspace", "Cite a file of this project.");
        };
        if self.is_private(&parts.join("/")) || self.is_private(&path) {
            return refuse("is inside `.git` or a base", OWN_FILES);
        }
        Ok(path)
    }

    /// Whether a path belongs to git or to a base, and so is no code.
    pub fn is_private(&self, path: &str) -> bool {
        let mut parts = path.split('/').peekable();
        while let Some(part) = parts.next() {
            let is = |name: &str| part.eq_ignore_ascii_case(name);
            if is(".git") || is(".fieldbook") || is(".strauss") && parts.peek() == Some(&"kb") {
                return true;
            }
        }
        self.base_path().is_some_and(|base| !base.is_empty() && Path::new(path).starts_with(base))
    }

    /// Refuses a path in a base that [`Workspace::is_private`] cannot tell by its name.
    pub(super) fn refuse_other_base(&self, path: &str) -> Result<()> {
        let is_base = |folder: &&str| {
            let has = |name: &&str| self.root().join(folder).join(name).exists();
            SIGNS_OF_A_BASE.iter().any(|names| names.iter().all(has))
        };
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        folders.find(is_base).map_or(Ok(()), |base| {
            Err(Error::new(Code::PathRefused, format!("{path:?} is inside the base {base}"), OWN_FILES))
        })
    }

    fn follow_links(&self, parts: &[&str]) -> Option<String> {
        if self.is_pinned() {
            return Some(parts.join("/"));
        }
        let mut path = String::new();
        for (index, part) in parts.iter().enumerate() {
            if !path.is_empty() {
                path.push('/');
            }
            path.push_str(part);
            if index + 1 < parts.len() && self.cache.borrow().real_folders.contains(&path) {
                continue;
            }
            match self.root().join(&path).symlink_metadata() {
                Ok(metadata) if metadata.is_symlink() => {
                    let target = self.root().join(&path).real_path().ok()?;
                    path = target.strip_prefix(self.root().real_path().ok()?).ok()?.to_portable()?;
                }
                Ok(metadata) if metadata.is_dir() => {
                    self.cache.borrow_mut().real_folders.extend([path.clone()])
                }
                _ => {}
            }
        }
        Some(spelling_on_disk(self.root(), &path).into_owned())
    }

    pub(super) fn refuse_ignored(&self, path: &str) -> Result<()> {
        if !self.is_ignored(path)? {
            return Ok(());
        }
        let hint =
            "Cited text is exported, and an ignored file may hold secrets. Cite a file that git tracks.";
        Err(Error::new(Code::PathRefused, format!("{path:?} is ignored by git"), hint))
    }

    pub(super) fn is_ignored(&self, path: &str) -> Result<bool> {
        let Some(git) = self.git().filter(|_| !self.is_pinned()) else { return Ok(false) };
        if let Some(known) = self.cache.borrow().ignored.get(path) {
            return Ok(*known);
        }
        // One listing answers for a whole batch, but costs more than a question or two.
        let is_batch = self.cache.borrow().ignored.len() >= 2;
        let is_listed = is_batch && self.files()?.binary_search_by(|file| file.as_str().cmp(path)).is_ok();
        let is_ignored = !is_listed && ask_innermost(git, path)?;
        self.cache.borrow_mut().ignored.insert(path.to_owned(), is_ignored);
        Ok(is_ignored)
    }
}

/// Git knows nothing of the files in a submodule, so that is asked itself.
fn ask_innermost(git: &Git, path: &str) -> Result<bool> {
    for (slash, _) in path.match_indices('/') {
        if let Some(inner) = git.submodule(&path[..slash]) {
            return Ok(git.is_ignored(&path[..slash])? || ask_innermost(&inner, &path[slash + 1..])?);
        }
    }
    git.is_ignored(path)
}
