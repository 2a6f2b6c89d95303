//! Which file or folder a mention names.

use super::path_index::{PathIndex, with_folders};
use super::selection::{file_name, holds_examples, is_foreign};
use crate::format::mentions::{Mention, Place};

/// The ways in which a path in a document can be read.
pub struct Readings {
    /// From the document's folder, from each folder above it, and from the root.
    exact: Vec<String>,
    /// The path as the end of any other, since documents often leave out the folders in front.
    tail: Option<String>,
    has_slash: bool,
    /// Whether the document belongs to an example.
    is_in_example: bool,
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
        Some(Self {
            exact,
            tail: join("", path).filter(|_| is_open),
            has_slash: path.contains('/'),
            is_in_example: folders.iter().any(|folder| holds_examples(file_name(folder))),
        })
    }

    /// Whether it is among these. A bare name may be that of a file in any folder.
    pub fn is_in(&self, paths: &PathIndex) -> bool {
        self.exact.iter().any(|path| paths.contains(path))
            || (self.tail.as_ref().is_some_and(|tail| !tail.contains('/')) && self.has_tail_in(paths))
    }

    pub fn has_tail_in(&self, paths: &PathIndex) -> bool {
        self.tail.as_ref().is_some_and(|tail| paths.ending_with(tail).next().is_some())
    }

    /// The one among these that it names.
    pub fn resolve(&self, paths: &PathIndex) -> Option<String> {
        let only_other = || {
            let mut others = paths.ending_with(self.tail.as_ref()?).filter(|path| !is_foreign(path));
            others.next().filter(|_| others.next().is_none())
        };
        self.exact.iter().find(|path| paths.contains(path)).or_else(only_other).cloned()
    }

    /// Whether it may name this folder. A bare `io.js` does not name `test/io.js/`.
    pub fn may_be_folder(&self, path: &str) -> bool {
        self.has_slash || self.is_exactly(path)
    }

    /// The name, if it is that of a file without any folder.
    pub fn bare_name(&self) -> Option<&str> {
        self.tail.as_deref().filter(|_| !self.has_slash)
    }

    /// Whether the folders that it leaves out of this path lead into an example. A manual that speaks of
    /// `src/app.py` means the reader's own.
    fn is_of_an_example(&self, path: &str) -> bool {
        let left_out = self.tail.as_ref().and_then(|tail| path.strip_suffix(tail)).unwrap_or_default();
        !self.is_in_example && left_out.split('/').any(holds_examples)
    }

    fn is_exactly(&self, path: &str) -> bool {
        self.exact.iter().any(|exact| exact == path)
    }

    /// Those among `removed` that it may have named, the likeliest first.
    pub fn among_removed(&self, removed: &PathIndex, present: &PathIndex) -> Vec<String> {
        let tail = self.tail.iter().filter(|_| !self.has_tail_in(present));
        let others = tail
            .flat_map(|tail| removed.ending_with(tail))
            .filter(|path| !self.is_exactly(path) && !is_foreign(path) && !self.is_of_an_example(path));
        self.exact.iter().filter(|path| removed.contains(path)).chain(others).cloned().collect()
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
