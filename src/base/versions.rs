//! A base's files in git, and what differs between two versions of them. Only files that differ are read.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use super::disk;
use super::folder::Folder;
use super::names::{FINDINGS, LogLayout, Role, finding_path, role};
use super::pages::findings_affected;
use super::repository::{name_in, path_in};
use crate::format::log::{self, EventLine, Line, Lines};
use crate::format::pages::{is_page_of_finding, is_same_page};
use crate::format::record_file;
use crate::git::Git;
use crate::model::record::NO_DECISION;
use crate::model::{Code, Error, IoContext, Key, Kind, Result, ids};
use crate::store::Store;

/// A base's folder in the repository that holds it. A commit of `None` is the working tree.
pub struct Versions {
    pub(super) git: Git,
    pub(super) folder: String,
    dir: PathBuf,
}

/// What became of a base between two versions.
#[derive(Default)]
pub struct BaseDiff {
    /// Events that only the later version has.
    pub added: Vec<EventLine>,
    /// Events that only the earlier version has, or that the later one has with other content.
    pub removed: Vec<EventLine>,
    /// The records whose files may differ, each with whether the earlier version had it in a file.
    pub records: BTreeMap<String, bool>,
    /// The findings whose pages differ.
    pub pages: BTreeSet<String>,
    /// Logs and records that git ignores, by their paths in the repository. The rest leaves them out.
    pub ignored: Vec<String>,
}

/// Whether a finding's page agrees with the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageState {
    /// It says what the log says, or there is no such page.
    Sound,
    Stale,
    /// The log has no such finding.
    Orphan,
}

impl PageState {
    /// Compares `page` with what `store` has of the finding `id`.
    pub(super) fn of(store: &Store, id: &str, page: &[u8]) -> Result<Self> {
        Ok(match store.finding_page(id)? {
            Some(text) if !is_same_page(page, &text) => Self::Stale,
            None if is_page_of_finding(page, id) => Self::Orphan,
            _ => Self::Sound,
        })
    }
}

impl Versions {
    /// `None` if the base is in no repository.
    pub(super) fn of(base: &Folder) -> Result<Option<Self>> {
        Ok(base.location().storage()?.map(|layout| Self {
            folder: base.location().path_from(&layout.root).unwrap_or_default(),
            git: Git::new(layout, base.git_settings()),
            dir: base.dir().to_owned(),
        }))
    }

    pub fn git(&self) -> &Git {
        &self.git
    }

    /// The path in the repository of the base's file `name`.
    pub fn path(&self, name: &str) -> String {
        path_in(&self.folder, name)
    }

    pub fn page_path(&self, finding: &str) -> String {
        self.path(&finding_path(finding))
    }

    /// The inverse of [`Versions::path`].
    pub(super) fn name<'a>(&self, path: &'a str) -> &'a str {
        name_in(&self.folder, path)
    }

    /// Whether the commit has the base's folder.
    pub fn is_in(&self, commit: &str) -> Result<bool> {
        let found = self.git.fetching().object(&format!("{commit}:{}", self.folder), 0)?;
        Ok(found.is_some_and(|object| object.kind == "tree"))
    }

    /// Whether git would leave out an event that is written now.
    pub fn ignores_log(&self) -> Result<bool> {
        self.git.is_ignored(&self.path(&LogLayout::of(&self.dir).file_for("event")))
    }

    /// The file at `path` in the repository, if that version has it.
    pub fn read(&self, commit: Option<&str>, path: &str) -> Result<Option<Vec<u8>>> {
        let Some(commit) = commit else {
            let file = self.git.root().join(path);
            let Some(about) = file.symlink_metadata().ok().filter(|about| about.is_file()) else {
                return Ok(None);
            };
            return disk::read(&file, about.len()).context("read", &file).map(Some);
        };
        let found =
            self.git.fetching().object(&format!("{commit}:{path}"), 0)?.filter(|found| found.kind == "blob");
        found.map(|found| self.blob(&found.id, path)).transpose()
    }

    /// What a checkout makes of a blob at `path`.
    pub(super) fn blob(&self, blob: &str, path: &str) -> Result<Vec<u8>> {
        let bytes = self.git.blob(blob, u64::MAX)?.ok_or_else(|| {
            let message = format!("this clone lacks an earlier version of {path}");
            Error::new(Code::GitFailed, message, "Fetch those commits in full, then try again.")
        })?;
        // What begins as none of our files does may be a filter's work, and only that is worth a process.
        if bytes.first().is_none_or(|first| b"{-#".contains(first)) {
            return Ok(bytes);
        }
        let id = self.git.fetching().object(blob, 0)?.map(|object| object.id).unwrap_or_default();
        self.git.run(&["cat-file", "--filters", &format!("--path={path}"), &id])
    }

    /// The findings that have a page in that version.
    pub fn findings_with_pages(&self, commit: Option<&str>) -> Result<Vec<String>> {
        let names: Vec<String> = match commit {
            Some(commit) => {
                let paths = self.git.tree(commit, &self.path(FINDINGS))?.into_keys();
                paths.map(|path| self.name(&path).to_owned()).collect()
            }
            None => {
                let entries = self.dir.join(FINDINGS).read_dir().into_iter().flatten().flatten();
                entries.map(|entry| format!("{FINDINGS}/{}", entry.file_name().display())).collect()
            }
        };
        Ok(names.iter().filter_map(|name| finding_of(name)).map(str::to_owned).collect())
    }

    /// From the commit `from`, or from nothing, to `to`.
    pub fn diff(&self, from: Option<&str>, to: Option<&str>) -> Result<BaseDiff> {
        let mut changed = self.git.blobs_changed(from, to, &self.folder)?;
        let mut diff = BaseDiff::default();
        if to.is_none() {
            let new =
                changed.iter().filter(|(_, blobs)| blobs.before.is_none()).map(|(path, _)| path.as_str());
            let new: Vec<&str> = new.filter(|path| role(self.name(path)).is_some()).collect();
            diff.ignored = if new.is_empty() { Vec::new() } else { self.git.ignored_among(&new)? };
            diff.ignored.iter().for_each(|path| _ = changed.remove(path));
            diff.ignored.retain(|path| !matches!(role(self.name(path)), Some(Role::Record(NO_DECISION))));
        }
        for (path, blobs) in &changed {
            let read = |blob: &Option<String>| blob.as_ref().map(|blob| self.blob(blob, path)).transpose();
            let after = || if to.is_some() { read(&blobs.after) } else { self.read(None, path) };
            match (role(self.name(path)), finding_of(self.name(path))) {
                (Some(Role::Log), _) => {
                    let (old, new) = (read(&blobs.before)?.unwrap_or_default(), after()?.unwrap_or_default());
                    diff.added.extend(events_only_in(&new, &old));
                    diff.removed.extend(events_only_in(&old, &new));
                }
                (Some(Role::Record(id)), _) => {
                    let was_there = read(&blobs.before)?.is_some_and(|old| record_file::parse(&old).is_ok());
                    diff.records.insert(id.to_owned(), was_there);
                }
                (_, Some(id)) if read(&blobs.before)? != after()? => _ = diff.pages.insert(id.to_owned()),
                _ => {}
            }
        }
        diff.forget_moved_lines();
        Ok(diff)
    }
}

impl BaseDiff {
    /// A line that was respaced, or went to another file, is the same event.
    fn forget_moved_lines(&mut self) {
        let identity = |line: &EventLine| {
            (line.id.clone(), line.sha256.clone(), line.event.as_ref().map(|event| event.parents.clone()))
        };
        let [added, removed]: [HashSet<_>; 2] =
            [&self.added, &self.removed].map(|lines| lines.iter().map(identity).collect());
        self.added.retain(|line| !removed.contains(&identity(line)));
        self.removed.retain(|line| !added.contains(&identity(line)));
    }

    /// The entities that the added events change.
    pub fn changed(&self) -> BTreeSet<Key> {
        let events = self.added.iter().filter_map(|line| line.event.as_ref());
        events.flat_map(|event| &event.data.changes).map(|change| change.key()).collect()
    }

    /// The findings whose pages show something that the added events change.
    pub fn findings_changed(&self, now: &Store) -> Result<Vec<String>> {
        findings_affected(now, &Vec::from_iter(self.changed()))
    }

    /// What `now`, the later version, has of these kinds and the earlier one did not.
    pub fn new_entities(&self, now: &Store, kinds: &[Kind]) -> Result<BTreeSet<Key>> {
        let created = |lines: &[EventLine]| -> BTreeSet<Key> {
            let changes = lines.iter().flat_map(|line| &line.event).flat_map(|event| &event.data.changes);
            changes.filter(|change| change.create).map(|change| change.key()).collect()
        };
        let (mut candidates, created_before) = (created(&self.added), created(&self.removed));
        candidates.extend(self.records.keys().map(Key::record));
        let new_events: HashSet<&String> = self.added.iter().map(|line| &line.id).collect();
        let mut new = BTreeSet::new();
        for key in
            candidates.into_iter().filter(|key| kinds.contains(&key.kind) && !created_before.contains(key))
        {
            let is_new = match key.kind {
                Kind::Record => {
                    let had_file = self.records.get(&key.id).copied();
                    // A file that does not differ was there before, unless git does not track it.
                    let is_unchanged = had_file.is_none() && now.known_file(&key.id)?.is_some();
                    had_file != Some(true) && !is_unchanged && now.record(&key.id)?.is_some()
                }
                kind => now.entity(kind, &key.id)?.is_some(),
            };
            let history = now.history(key.kind, &key.id)?;
            let mut creations = history.steps().iter().filter(|step| step.change.create);
            if is_new && creations.all(|step| new_events.contains(&step.event_id)) {
                new.insert(key);
            }
        }
        Ok(new)
    }
}

fn finding_of(name: &str) -> Option<&str> {
    name.strip_prefix(FINDINGS)?.strip_prefix('/')?.strip_suffix(".md").filter(|id| ids::is_name(id))
}

/// The events among the lines of `log` that `other` lacks.
fn events_only_in(log: &[u8], other: &[u8]) -> Vec<EventLine> {
    // Most often one is the other with lines appended.
    if other.starts_with(log) && log.ends_with(b"\n") {
        return Vec::new();
    }
    let (mut known, mut lines) = (HashSet::new(), Lines::new(other));
    while let Ok(Some((_, line))) = lines.read() {
        known.insert(ids::fingerprint(line));
    }
    let shared = if log.starts_with(other) && other.ends_with(b"\n") { other.len() } else { 0 };
    let (mut events, mut lines) = (Vec::new(), Lines::new(&log[shared..]));
    while let Ok(Some((_, line))) = lines.read() {
        if known.insert(ids::fingerprint(line))
            && let Line::Event(event) = log::parse(line)
        {
            events.push(*event);
        }
    }
    events
}
