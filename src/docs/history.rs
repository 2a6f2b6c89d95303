//! The history up to a tree: when a line was written, and what became of a file.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::Xxh3;

use super::Progress;
use super::path_index::PathIndex;
use super::selection::{file_name, is_markdown};
use super::tree::{self, Content, Tree};
use crate::git::{ChangeSet, FileChange, FileVersion, Git};
use crate::model::{Result, encoding};

/// A shorter line may be in another document by chance, and is not followed there.
const SHORTEST_MOVED_LINE: usize = 20;

/// A place in the history, counted back from the newest change set.
pub type Age = usize;

/// When a line of a document was written.
pub enum Written {
    At(Age),
    /// At or before the first commit of a shallow clone.
    NoLaterThan(Age),
    /// It is not committed, or only a merge brought it, so it speaks of the code as it is.
    Now,
    /// This clone lacks an earlier version of the document.
    Unknown,
}

pub struct History<'a> {
    git: &'a Git,
    sets: Vec<ChangeSet>,
    /// The changes to each path, newest first, as an age and a position in that change set.
    by_path: HashMap<String, Vec<(Age, usize)>>,
    /// Every file that a change took away, with its folders.
    pub removed: PathIndex,
    first_commits: Vec<String>,
    /// The digests of the lines of each version that has been read. `None` if this clone lacks it.
    lines: HashMap<String, Option<HashSet<u64>>>,
}

impl<'a> History<'a> {
    pub fn read(tree: &Tree<'a>, progress: Progress) -> Result<Self> {
        let git = tree.git;
        let uncommitted = tree.uncommitted.clone().map(|changes| ChangeSet { commit: None, changes });
        let committed =
            git.change_sets(&tree.commit, |done, total| progress("Reading the history", done, total))?;
        let sets: Vec<ChangeSet> = uncommitted.into_iter().chain(committed).collect();
        let mut by_path: HashMap<String, Vec<_>> = HashMap::new();
        for (age, set) in sets.iter().enumerate() {
            for (position, change) in set.changes.iter().enumerate() {
                for path in change.after.iter().map(|after| &*after.path).chain(removed_path(change)) {
                    by_path.entry(path.to_owned()).or_default().push((age, position));
                }
            }
        }
        let removed = PathIndex::new(sets.iter().flat_map(|set| &set.changes).filter_map(removed_path));
        let first_commits = git.first_commits_of_cut_history();
        Ok(Self { git, sets, by_path, removed, first_commits, lines: HashMap::new() })
    }

    /// `None` for the changes that are not committed.
    pub fn commit(&self, age: Age) -> Option<&str> {
        self.sets[age].commit.as_deref()
    }

    pub fn changes(&self, age: Age) -> &[FileChange] {
        &self.sets[age].changes
    }

    /// The changes to a path, newest first.
    pub fn changes_to(&self, path: &str) -> impl DoubleEndedIterator<Item = (Age, &FileChange)> {
        let changes = self.by_path.get(path).into_iter().flatten();
        changes.map(|(age, position)| (*age, &self.sets[*age].changes[*position]))
    }

    /// As `git blame -w -M -C` tells it: white space and moves, also between documents, do not count.
    pub fn written(&mut self, document: &str, line: &str) -> Result<Written> {
        let (digest, mut path, mut newest) = (digest(line), document.to_owned(), 0);
        loop {
            let next =
                self.changes_to(&path).find(|(age, change)| *age >= newest && leaves_at(change, &path));
            let Some((age, change)) = next.map(|(age, change)| (age, change.clone())) else {
                return Ok(Written::Now);
            };
            newest = age + 1;
            let sides = (
                self.has_line(change.before.as_ref(), digest)?,
                self.has_line(change.after.as_ref(), digest)?,
            );
            let earlier = match sides {
                (None, _) | (_, None) => return Ok(Written::Unknown),
                (Some(false), Some(true)) if line.trim().len() < SHORTEST_MOVED_LINE => None,
                (Some(false), Some(true)) => self.moved_from(age, digest)?,
                _ => Some(change.before.map_or(path, |before| before.path)),
            };
            match (earlier, self.commit(age)) {
                (Some(earlier), _) => path = earlier,
                (None, None) => return Ok(Written::Now),
                (None, Some(commit)) if self.first_commits.iter().any(|first| first == commit) => {
                    return Ok(Written::NoLaterThan(age));
                }
                (None, Some(_)) => return Ok(Written::At(age)),
            }
        }
    }

    /// The other document of a change set that had the line before.
    fn moved_from(&mut self, age: Age, digest: u64) -> Result<Option<String>> {
        for position in 0..self.changes(age).len() {
            let before =
                self.changes(age)[position].before.as_ref().filter(|before| is_markdown(&before.path));
            if let Some(before) = before.cloned()
                && self.has_line(Some(&before), digest)? == Some(true)
            {
                return Ok(Some(before.path));
            }
        }
        Ok(None)
    }

    fn has_line(&mut self, version: Option<&FileVersion>, wanted: u64) -> Result<Option<bool>> {
        let Some(version) = version else { return Ok(Some(false)) };
        let key = version.blob.as_ref().unwrap_or(&version.path);
        if !self.lines.contains_key(key) {
            let lines = match tree::read(self.git, version)? {
                Content::Bytes(bytes) => {
                    Some(encoding::decode(&bytes).unwrap_or_default().lines().map(digest).collect())
                }
                Content::TooLarge => Some(HashSet::new()),
                Content::Missing => None,
            };
            self.lines.insert(key.clone(), lines);
        }
        Ok(self.lines[key].as_ref().map(|lines| lines.contains(&wanted)))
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
        let is_under = move |file: &&String| {
            file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.by_path.keys().filter(is_under).filter_map(|file| {
            let (age, _) = self.changes_to(file).find(|(_, change)| removed_path(change) == Some(file))?;
            Some((age, file.as_str()))
        })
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

fn digest(line: &str) -> u64 {
    let mut digest = Xxh3::new();
    line.split_whitespace().for_each(|word| digest.update(word.as_bytes()));
    digest.digest()
}
