//! The repository's files and folders, with what the survey knows of each.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::content::Content;
use super::export::MANIFEST;
use super::route::{self, Collection};
use crate::model::vocabulary::{FileStanding, ResolutionState};
use crate::model::{Key, Kind, Result, survey};

/// A log can name a path that no file system could hold.
const MAX_PATH_BYTES: usize = 4096;

/// Files counted by standing.
#[derive(Clone, Default)]
pub struct FileCounts(BTreeMap<FileStanding, usize>);

impl FileCounts {
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub fn of(&self, standing: FileStanding) -> usize {
        self.0.get(&standing).copied().unwrap_or(0)
    }

    /// The standings that occur, best known first.
    pub fn shares(&self) -> impl Iterator<Item = (FileStanding, usize)> {
        use FileStanding::{
            Absent, Examined, ExaminedStale, Excluded, Mixed, ScopedUnread, Unknown, Unledgered,
        };
        let order = [Examined, ExaminedStale, Mixed, ScopedUnread, Unknown, Absent, Excluded, Unledgered];
        order.into_iter().map(|standing| (standing, self.of(standing))).filter(|(_, count)| *count > 0)
    }

    pub fn to_json(&self) -> Value {
        let percent = |count: usize| (count * 1000 / self.total()) as f64 / 10.0;
        let mut before = 0;
        let share = |(standing, count): (FileStanding, usize)| {
            before += count;
            json!({"word": standing.word(), "count": count, "start": percent(before - count), "width": percent(count)})
        };
        let shares: Vec<Value> = self.shares().map(share).collect();
        json!({"shares": shares, "examined": self.of(FileStanding::Examined), "total": self.total()})
    }
}

impl Extend<FileStanding> for FileCounts {
    fn extend<I: IntoIterator<Item = FileStanding>>(&mut self, standings: I) {
        standings.into_iter().for_each(|standing| *self.0.entry(standing).or_default() += 1);
    }
}

#[derive(Default)]
pub struct File {
    /// The standing that each owning subsystem gives it.
    pub owners: BTreeMap<String, FileStanding>,
    /// The records and survey entities that point at it.
    pub known: BTreeSet<Key>,
    pub open_findings: BTreeSet<String>,
}

impl File {
    pub fn standing(&self) -> FileStanding {
        survey::joint_standing(&self.owners.values().copied().collect::<Vec<_>>()).0
    }

    /// A file of which nothing is known is only a row on its folder's page.
    pub fn has_page(&self) -> bool {
        !self.owners.is_empty() || !self.known.is_empty()
    }
}

#[derive(Default)]
pub struct Folder {
    /// The paths directly inside it.
    pub folders: BTreeSet<String>,
    pub files: Vec<String>,
    /// These three are of all files at any depth.
    pub file_counts: FileCounts,
    pub owners: BTreeSet<String>,
    pub open_findings: BTreeSet<String>,
}

/// The root folder's path is empty.
pub struct Tree {
    pub files: BTreeMap<String, File>,
    pub folders: BTreeMap<String, Folder>,
}

impl Tree {
    pub fn new(content: &Content) -> Result<Self> {
        content.prepare();
        let listed = content.workspace.files()?;
        let sites: Vec<&str> = listed.iter().filter_map(|path| path.strip_suffix(MANIFEST)).collect();
        let own = listed.iter().filter(|path| !sites.iter().any(|site| path.starts_with(site)));
        let mut files: BTreeMap<String, File> = own.map(|path| (path.clone(), File::default())).collect();
        for row in content.all(Kind::File).map(|row| &row.fields) {
            let path = row.str("file_path");
            if (1..=MAX_PATH_BYTES).contains(&path.len()) {
                let examined = row.text("examined_blob");
                let present = content.workspace.comparable_blob(path, examined);
                let standing = survey::standing_or_unknown(survey::classification(row), examined, present);
                files
                    .entry(path.to_owned())
                    .or_default()
                    .owners
                    .insert(row.str("subsystem_id").to_owned(), standing);
            }
        }
        for (id, judged) in
            content.all(Kind::Evidence).filter_map(|e| Some((&e.id, content.evidence(&e.id)?)))
        {
            let Some(file) = files.get_mut(&judged.place().file_path) else { continue };
            file.known.extend(content.citers(id).iter().cloned());
            let findings = content.citers(id).iter().filter(|key| key.kind == Kind::Finding);
            let open = findings
                .filter_map(|key| content.entity(key.kind, &key.id))
                .filter(|finding| survey::finding_state(&finding.fields) == ResolutionState::Open);
            file.open_findings.extend(open.map(|finding| finding.id.clone()));
        }
        for record in content.records.values() {
            for anchor in record.anchors() {
                files.entry(anchor.file).and_modify(|file| file.known.extend([Key::record(&record.id)]));
            }
        }
        Ok(Self { folders: folders(&files), files })
    }

    /// Where a file or folder is shown, if it is.
    pub fn href(&self, path: &str) -> Option<String> {
        match self.files.get(path) {
            Some(file) if file.has_page() => Some(Collection::Files.href(path)),
            Some(_) => Some(format!("{}#{}", folder_href(parent(path)), route::anchor(Kind::File, path))),
            None => self.folders.get_key_value(path.trim_end_matches('/')).map(|(path, _)| folder_href(path)),
        }
    }
}

fn folders(files: &BTreeMap<String, File>) -> BTreeMap<String, Folder> {
    let mut folders = BTreeMap::from([(String::new(), Folder::default())]);
    for (path, file) in files {
        let mut child = path.as_str();
        while !child.is_empty() {
            let folder = folders.entry(parent(child).to_owned()).or_default();
            if child == path {
                folder.files.push(path.clone());
            } else {
                folder.folders.insert(child.to_owned());
            }
            folder.file_counts.extend([file.standing()]);
            folder.owners.extend(file.owners.keys().cloned());
            folder.open_findings.extend(file.open_findings.iter().cloned());
            child = parent(child);
        }
    }
    folders
}

pub fn folder_href(path: &str) -> String {
    if path.is_empty() { "files.html".to_owned() } else { Collection::Folders.href(path) }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn last_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
