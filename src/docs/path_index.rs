//! A set of files and their folders, which can be found by the end of their path.

use std::collections::{BTreeSet, HashMap};

use foldhash::fast::RandomState;

use super::selection::file_name;

pub struct PathIndex {
    by_name: HashMap<String, BTreeSet<String>, RandomState>,
}

impl PathIndex {
    pub fn new<'p>(files: impl IntoIterator<Item = &'p str>) -> Self {
        let mut by_name: HashMap<String, BTreeSet<String>, _> = HashMap::default();
        for file in files {
            for path in with_folders(file) {
                if !by_name.entry(file_name(path).to_owned()).or_default().insert(path.to_owned()) {
                    break;
                }
            }
        }
        Self { by_name }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.by_name.get(file_name(path)).is_some_and(|paths| paths.contains(path))
    }

    /// The files and folders whose path is `tail`, or ends with it.
    pub fn ending_with<'i>(&'i self, tail: &'i str) -> impl Iterator<Item = &'i String> {
        let has_tail = move |path: &&String| {
            path.strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        self.by_name.get(file_name(tail)).into_iter().flatten().filter(has_tail)
    }
}

/// A path, then each folder above it but the root.
pub fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(folder, _)| folder))
}
