//! Where files and folders are shown, and their counts as a bar.

use serde::Serialize;

use super::content::Content;
use super::route::{self, Collection};
use crate::knowledge::coverage::FileCounts;
use crate::knowledge::file_tree::{File, FileTree, parent};
use crate::model::vocabulary::{FileStanding, Word};
use crate::model::{Kind, Result};

/// Counts of files, as a bar and its legend show them.
#[derive(Serialize)]
pub struct Bar {
    shares: Vec<Share>,
    examined: usize,
    /// Without the excluded files.
    to_examine: usize,
}

#[derive(Serialize)]
struct Share {
    word: Word,
    count: usize,
    /// In percent of the bar.
    start: f64,
    width: f64,
}

impl From<&FileCounts> for Bar {
    fn from(counts: &FileCounts) -> Self {
        let percent = |count: usize| (count * 1000 / counts.total) as f64 / 10.0;
        let mut before = 0;
        let share = |(standing, count): (FileStanding, usize)| {
            before += count;
            Share { word: standing.word(), count, start: percent(before - count), width: percent(count) }
        };
        Self {
            shares: best_first(counts).map(share).collect(),
            examined: counts.of(FileStanding::Examined),
            to_examine: counts.to_examine(),
        }
    }
}

/// The standings that occur, with their counts, the best known first.
pub fn best_first(counts: &FileCounts) -> impl Iterator<Item = (FileStanding, usize)> {
    use FileStanding::{Absent, Examined, ExaminedStale, Excluded, ScopedUnread, Unknown, Unledgered};
    let order = [Examined, ExaminedStale, ScopedUnread, Unknown, Absent, Excluded, Unledgered];
    order.into_iter().map(|standing| (standing, counts.of(standing))).filter(|(_, count)| *count > 0)
}

/// A file of which nothing is known is only a row on its folder's page.
pub fn has_page(file: &File) -> bool {
    !file.owners.is_empty() || file.is_mentioned
}

/// Where a file or folder is shown, if it is.
pub fn path_href(tree: &FileTree, path: &str) -> Option<String> {
    match tree.files.get(path) {
        Some(file) if has_page(file) => Some(Collection::Files.href(path)),
        Some(_) => Some(format!("{}#{}", folder_href(parent(path)), route::anchor(Kind::File, path))),
        None => tree.folders.get_key_value(path.trim_end_matches('/')).map(|(path, _)| folder_href(path)),
    }
}

impl Content<'_> {
    /// The page of a file or folder that an item names, if the project has it.
    pub fn named_path_href(&self, path: &str) -> Result<Option<String>> {
        let (paths, folder) = (self.paths()?, path.trim_end_matches('/'));
        let inside = format!("{folder}/");
        let is_folder = paths.range(inside.clone()..).next().is_some_and(|first| first.starts_with(&inside));
        Ok(if paths.contains(path) {
            Some(Collection::Files.href(path))
        } else {
            is_folder.then(|| folder_href(folder))
        })
    }
}

pub fn folder_href(path: &str) -> String {
    if path.is_empty() { "files.html".to_owned() } else { Collection::Folders.href(path) }
}
