//! Which file or folder a mention names.

use super::history::History;
use super::selection::is_foreign;
use super::tree::{Tree, with_folders};
use crate::format::mentions::{Mention, Place};

/// The ways in which a path in a document can be read.
pub struct Readings {
    /// From the document's folder, from each folder above it, and from the root.
    exact: Vec<String>,
    /// The path as the end of any other, since documents often leave out the folders in front.
    tail: Option<String>,
    has_slash: bool,
}

impl Readings {
    pub fn of(mention: &Mention, document: &str) -> Option<Self> {
        let path = mention.path.as_deref()?;
        let folders: Vec<&str> = with_folders(document).skip(1).chain([""]).collect();
        let starts = match mention.place {
            _ if path.starts_with('/') => &[""],
            Place::Link => &folders[..1],
            _ => &folders[..],
        };
        let exact = starts.iter().filter_map(|folder| join(folder, path)).collect();
        let is_open = mention.place != Place::Link && !path.starts_with('/') && !path.starts_with("./");
        Some(Self { exact, tail: join("", path).filter(|_| is_open), has_slash: path.contains('/') })
    }

    /// Whether the tree has it. A bare name may be that of a file in any folder.
    pub fn is_in(&self, tree: &Tree) -> bool {
        self.exact.iter().any(|path| tree.lists(path))
            || (self.tail.as_ref().is_some_and(|tail| !tail.contains('/')) && self.has_tail_in(tree))
    }

    pub fn has_tail_in(&self, tree: &Tree) -> bool {
        self.tail.as_ref().is_some_and(|tail| tree.ending_with(tail).next().is_some())
    }

    /// Whether it may name this folder. A bare `io.js` does not name `test/io.js/`.
    pub fn may_be_folder(&self, path: &str) -> bool {
        self.has_slash || self.is_exactly(path)
    }

    fn is_exactly(&self, path: &str) -> bool {
        self.exact.iter().any(|exact| exact == path)
    }

    /// The paths that it may have named and that lost a file at some time, the likeliest first.
    pub fn removed(&self, history: &History, tree: &Tree) -> Vec<String> {
        let was_removed = |path: &&String| history.removed_ending_with(path).any(|removed| removed == *path);
        let mut paths: Vec<String> = self.exact.iter().filter(was_removed).cloned().collect();
        if let Some(tail) = self.tail.as_ref().filter(|_| !self.has_tail_in(tree)) {
            let mut others: Vec<String> = history
                .removed_ending_with(tail)
                .filter(|path| !self.is_exactly(path) && !is_foreign(path))
                .cloned()
                .collect();
            others.sort();
            paths.extend(others);
        }
        paths
    }
}

/// `None` if the path leaves the project, or is its root.
fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/")).filter(|path| !path.is_empty())
}
