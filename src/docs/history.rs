//! The history up to a tree: what each commit changed, and what became of a file.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::RandomState;

use super::Progress;
use super::path_index::PathIndex;
use super::selection::file_name;
use super::tree::Tree;
use crate::git::{ChangeSet, FileChange};
use crate::model::Result;

/// A place in the history, counted back from the newest change set.
pub type Age = usize;

pub struct History {
    sets: Vec<ChangeSet>,
    /// The changes to each path, newest first, as an age and a position in that change set.
    by_path: HashMap<String, Vec<(Age, usize)>, RandomState>,
    /// Every file that a change took away, with the last change set that did.
    removals: BTreeMap<String, Age>,
    /// The same files, with their folders.
    pub removed: PathIndex,
}

impl History {
    pub fn read(tree: &Tree, progress: Progress) -> Result<Self> {
        let git = tree.git;
        let uncommitted = tree.uncommitted.clone().map(|changes| ChangeSet { commit: None, changes });
        let committed =
            git.change_sets(&tree.commit, |done, total| progress("Reading the history", done, total))?;
        let sets: Vec<ChangeSet> = uncommitted.into_iter().chain(committed).collect();
        let mut by_path: HashMap<String, Vec<_>, _> = HashMap::default();
        let mut removals = BTreeMap::new();
        for (age, set) in sets.iter().enumerate() {
            for (position, change) in set.changes.iter().enumerate() {
                for path in change.after.iter().map(|after| &*after.path).chain(removed_path(change)) {
                    by_path.entry(path.to_owned()).or_default().push((age, position));
                }
                if let Some(path) = removed_path(change) {
                    removals.entry(path.to_owned()).or_insert(age);
                }
            }
        }
        let removed = PathIndex::new(removals.keys().map(String::as_str));
        Ok(Self { sets, by_path, removals, removed })
    }

    /// `None` for the changes that are not committed.
    pub fn commit(&self, age: Age) -> Option<&str> {
        self.sets[age].commit.as_deref()
    }

    pub fn changes(&self, age: Age) -> &[FileChange] {
        &self.sets[age].changes
    }

    /// The changes to a path, newest first.
    pub fn changes_to(&self, path: &str) -> impl DoubleEndedIterator<Item = (Age, &FileChange)> + use<'_> {
        let changes = self.by_path.get(path).into_iter().flatten();
        changes.map(|(age, position)| (*age, &self.sets[*age].changes[*position]))
    }

    /// The newest change that leaves a file at this path, but none newer than `newest`.
    pub fn edit_of(&self, path: &str, newest: Age) -> Option<(Age, &FileChange)> {
        let all = self.by_path.get(path)?;
        let older = all[all.partition_point(|(age, _)| *age < newest)..].iter();
        let mut changes = older.map(|(age, position)| (*age, &self.sets[*age].changes[*position]));
        changes.find(|(_, change)| leaves_at(change, path))
    }

    /// The last change set that took a file away from this path, or from under it.
    pub fn removal(&self, path: &str) -> Option<Age> {
        self.removals_under(path).map(|(age, _)| age).min()
    }

    /// Where a file or a folder that is gone has moved to. A folder is where most of its files are.
    pub fn new_place(&self, path: &str, tree: &Tree) -> Option<String> {
        let last = self.removal(path)?;
        let files: Vec<&str> =
            self.removals_under(path).filter(|(age, _)| *age == last).map(|(_, file)| file).collect();
        let mut votes: HashMap<String, usize> = HashMap::new();
        for file in &files {
            let place = self.follow(file, last, tree);
            if let Some(place) = place.as_ref().and_then(|place| place.strip_suffix(&file[path.len()..])) {
                *votes.entry(place.to_owned()).or_default() += 1;
            }
        }
        votes.into_iter().find(|(_, count)| count * 2 > files.len()).map(|(place, _)| place)
    }

    fn removals_under<'h>(&'h self, path: &'h str) -> impl Iterator<Item = (Age, &'h str)> {
        // `0` is the character after `/`.
        let under = self.removals.range(format!("{path}/")..format!("{path}0"));
        self.removals.get_key_value(path).into_iter().chain(under).map(|(file, age)| (*age, file.as_str()))
    }

    /// The path in `tree` of the file that was at `path` before the change set of that age.
    pub fn follow(&self, path: &str, mut age: Age, tree: &Tree) -> Option<String> {
        let mut path = path;
        loop {
            let is_removal =
                |(at, change): &(Age, &FileChange)| *at <= age && removed_path(change) == Some(path);
            let Some((at, removal)) = self.changes_to(path).rfind(is_removal) else { break };
            path = match &removal.after {
                Some(after) => &after.path,
                None => self.added_namesake(at, path)?,
            };
            let Some(later) = at.checked_sub(1) else { break };
            age = later;
        }
        tree.paths.contains(path).then(|| path.to_owned())
    }

    /// Git sees no rename where most of a file changed, or where the new file is untracked.
    fn added_namesake(&self, age: Age, path: &str) -> Option<&str> {
        let added = self.changes(age).iter().filter(|change| change.before.is_none());
        let mut namesakes = added
            .filter_map(|change| change.after.as_ref())
            .filter(|after| file_name(&after.path) == file_name(path));
        namesakes.next().filter(|_| namesakes.next().is_none()).map(|after| after.path.as_str())
    }
}

/// The path that a deletion or a rename leaves empty.
fn removed_path(change: &FileChange) -> Option<&str> {
    change.before.as_ref().map(|before| before.path.as_str()).filter(|path| !leaves_at(change, path))
}

fn leaves_at(change: &FileChange, path: &str) -> bool {
    change.after.as_ref().is_some_and(|after| after.path == path)
}
