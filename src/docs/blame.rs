//! When the lines of a document were written, as `git blame -w -M -C` tells it: white space and moves, also
//! between documents, do not count.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use foldhash::fast::RandomState;
use xxhash_rust::xxh3::xxh3_64;

use super::Progress;
use super::history::{Age, History};
use super::selection::is_markdown;
use super::tree::{self, Content, Tree};
use crate::git::{FileVersion, Git};
use crate::model::{Result, encoding};

/// A shorter line may be in another document by chance, and is not followed there.
const SHORTEST_MOVED_LINE: usize = 20;

/// The digests of the lines of one version.
type Lines = HashSet<u64, RandomState>;

/// When a line of a document was written.
#[derive(Clone, Copy)]
pub enum Written {
    At(Age),
    /// At or before the first commit of a shallow clone.
    NoLaterThan(Age),
    /// It is not committed, or only a merge brought it, so it speaks of the code as it is.
    Now,
    /// This clone lacks an earlier version of the document.
    Unknown,
}

pub struct Blame<'a> {
    git: &'a Git,
    history: &'a History,
    first_commits: Vec<String>,
    /// Each version that has been read. `None` if this clone lacks it.
    versions: HashMap<&'a str, Option<Rc<Lines>>, RandomState>,
}

impl<'a> Blame<'a> {
    /// Reads the versions of these documents at once. Any other is read when a line leads to it.
    pub fn new(
        tree: &Tree<'a>,
        history: &'a History,
        documents: BTreeSet<&str>,
        progress: Progress,
    ) -> Result<Self> {
        let changes = documents.into_iter().flat_map(|document| history.changes_to(document));
        let mut keys = HashSet::new();
        let files: Vec<&FileVersion> = changes
            .flat_map(|(_, change)| change.after.iter().chain(&change.before))
            .filter(|file| keys.insert(key(file)))
            .collect();
        let report = |done, total| progress("Reading earlier documents", done, total);
        let lines = tree.read_all(&files, report, |_: &mut (), _, content| lines_in(content))?;
        let versions = files.into_iter().zip(lines).map(|(file, lines)| (key(file), lines.map(Rc::new)));
        let first_commits = tree.git.first_commits_of_cut_history();
        Ok(Self { git: tree.git, history, first_commits, versions: versions.collect() })
    }

    /// When each of these lines of the document was written.
    pub fn written(&mut self, document: &str, lines: &[&str]) -> Result<Vec<Written>> {
        let digests: Vec<u64> = lines.iter().map(|line| digest(line.as_bytes(), &mut Vec::new())).collect();
        let mut written = vec![Written::Now; lines.len()];
        // A path, the newest change set that is still to be looked at, and the lines that lead there.
        let mut trails = vec![(document, 0, (0..lines.len()).collect::<Vec<_>>())];
        while let Some((path, newest, open)) = trails.pop() {
            let Some((age, change)) = self.history.edit_of(path, newest) else { continue };
            let sides = (self.lines(change.before.as_ref())?, self.lines(change.after.as_ref())?);
            let (Some(before), Some(after)) = sides else {
                open.into_iter().for_each(|line| written[line] = Written::Unknown);
                continue;
            };
            let is_new = |line: &usize| !before.contains(&digests[*line]) && after.contains(&digests[*line]);
            let (new, older): (Vec<_>, Vec<_>) = open.into_iter().partition(is_new);
            new.iter().for_each(|line| written[*line] = self.at(age));
            if !older.is_empty() {
                trails.push((change.before.as_ref().map_or(path, |before| &before.path), age + 1, older));
            }

            let mut new: Vec<_> =
                new.into_iter().filter(|line| lines[*line].trim().len() >= SHORTEST_MOVED_LINE).collect();
            let others = self.history.changes(age).iter().filter_map(|change| change.before.as_ref());
            for other in others {
                if new.is_empty() {
                    break;
                }
                if is_markdown(&other.path)
                    && let Some(there) = self.lines(Some(other))?
                {
                    let moved: Vec<_> = new.extract_if(.., |line| there.contains(&digests[*line])).collect();
                    moved.iter().for_each(|line| written[*line] = Written::Now);
                    trails.extend((!moved.is_empty()).then_some((&*other.path, age + 1, moved)));
                }
            }
        }
        Ok(written)
    }

    fn at(&self, age: Age) -> Written {
        match self.history.commit(age) {
            None => Written::Now,
            Some(commit) if self.first_commits.iter().any(|first| first == commit) => {
                Written::NoLaterThan(age)
            }
            Some(_) => Written::At(age),
        }
    }

    fn lines(&mut self, file: Option<&'a FileVersion>) -> Result<Option<Rc<Lines>>> {
        let Some(file) = file else { return Ok(Some(Rc::default())) };
        if !self.versions.contains_key(key(file)) {
            self.versions.insert(key(file), lines_in(tree::read(self.git, file)?).map(Rc::new));
        }
        Ok(self.versions[key(file)].clone())
    }
}

fn key(file: &FileVersion) -> &str {
    file.blob.as_ref().unwrap_or(&file.path)
}

fn lines_in(content: Content) -> Option<Lines> {
    match content {
        Content::Bytes(bytes) => {
            let (text, mut buffer) = (encoding::decode(&bytes).unwrap_or_default(), Vec::new());
            let digests: Vec<u64> =
                tree::lines(text.as_bytes()).map(|line| digest(line, &mut buffer)).collect();
            Some(digests.into_iter().collect())
        }
        Content::TooLarge => Some(Lines::default()),
        Content::Missing => None,
    }
}

/// Of the line without its white space.
fn digest(line: &[u8], buffer: &mut Vec<u8>) -> u64 {
    buffer.resize(buffer.len().max(line.len()), 0);
    let mut kept = 0;
    for byte in line {
        buffer[kept] = *byte;
        kept += usize::from(*byte > b' ');
    }
    xxh3_64(&buffer[..kept])
}
