//! All of a project's files and folders at once, with how far the survey has read each.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage::FileCounts;
use super::{Knowledge, State};
use crate::model::entities::SurveyEntity;
use crate::model::paths::{PathPattern, has_wildcard};
use crate::model::vocabulary::{FileStanding, ResolutionState};
use crate::model::{Item, Kind, Result};

/// The root folder's path is empty.
pub struct FileTree {
    pub files: BTreeMap<String, File>,
    pub folders: BTreeMap<String, Folder>,
}

#[derive(Default)]
pub struct File {
    /// The standing that each subsystem which lists it gives it.
    pub owners: BTreeMap<String, FileStanding>,
    /// Whether any item names it. [`Knowledge::about`] has nothing for a file that none names.
    pub is_mentioned: bool,
    /// The open findings whose code is now in it.
    pub open_findings: BTreeSet<String>,
}

#[derive(Default)]
pub struct Folder {
    /// The paths directly inside it.
    pub folders: BTreeSet<String>,
    pub files: Vec<String>,
    /// These three are of all files at any depth.
    pub counts: FileCounts,
    pub owners: BTreeSet<String>,
    pub open_findings: BTreeSet<String>,
}

impl File {
    /// What its owners agree on, or else `mixed`.
    pub fn standing(&self) -> FileStanding {
        self.joint().0
    }

    /// The weakest standing that an owner gives it, by which it is counted.
    pub fn authority(&self) -> FileStanding {
        self.joint().1
    }

    fn joint(&self) -> (FileStanding, FileStanding) {
        FileStanding::joint(&self.owners.values().copied().collect::<Vec<_>>())
    }
}

impl Knowledge<'_> {
    /// The tree of `paths`. `items` is all that the project's own base holds.
    pub fn file_tree<'i>(
        &self,
        paths: impl IntoIterator<Item = String>,
        items: impl IntoIterator<Item = &'i Item>,
    ) -> Result<FileTree> {
        let mut files: BTreeMap<String, File> =
            paths.into_iter().map(|path| (path, File::default())).collect();
        let (mut named, mut findings) = (BTreeSet::new(), Vec::new());
        for item in items {
            named.extend(self.paths_named_by(item)?);
            match (item, self.state(item)?) {
                (Item::Survey(SurveyEntity::File(row), _), State::File(standing)) => {
                    if let Some(file) = files.get_mut(&row.file_path) {
                        file.owners.insert(row.subsystem_id.to_string(), standing);
                    }
                }
                (_, State::Finding(ResolutionState::Open)) => findings.push(item),
                _ => {}
            }
        }
        for finding in findings {
            for place in self.citations(finding)?.iter().filter_map(|citation| citation.place()) {
                files
                    .entry(place.file_path)
                    .and_modify(|file| file.open_findings.extend([finding.id().to_owned()]));
            }
        }
        for pinned in &self.pinned {
            for kind in [Kind::Record, Kind::Evidence, Kind::Claim, Kind::Note] {
                for item in pinned.all(kind)? {
                    named.extend(pinned.paths_named_by(&item)?);
                }
            }
        }
        mark_mentioned(&mut files, named);
        Ok(FileTree { folders: folders(&files), files })
    }

    /// The files, folders and globs that an item names, both where its code was and where it is now.
    fn paths_named_by(&self, item: &Item) -> Result<Vec<String>> {
        let checked: Vec<String> = item.checks().readable().flat_map(|check| check.paths.clone()).collect();
        let cited: Vec<String> = match item {
            Item::Record(record) => {
                let anchors = self.base.workspace().anchor_drifts(record).into_iter();
                anchors
                    .flat_map(|one| {
                        one.drift.location.map(|now| now.file_path).into_iter().chain([one.anchor.file])
                    })
                    .collect()
            }
            Item::Survey(SurveyEntity::Evidence(evidence), _) => {
                let now = self.evidence(&evidence.id)?.place().map(|now| now.file_path);
                evidence.cited.iter().map(|cited| cited.file_path.clone()).chain(now).collect()
            }
            Item::Survey(SurveyEntity::Claim(claim), _) => Vec::from_iter(claim.subject_id.clone()),
            Item::Survey(SurveyEntity::Note(note), _) => Vec::from_iter(note.file_path().map(str::to_owned)),
            Item::Survey(..) => Vec::new(),
        };
        Ok([cited, checked].concat())
    }
}

fn mark_mentioned(files: &mut BTreeMap<String, File>, named: BTreeSet<String>) {
    let paths: Vec<String> = files.keys().cloned().collect();
    let mut is_mentioned: Vec<bool> = paths.iter().map(|path| named.contains(path)).collect();
    let patterns = named.iter().filter(|name| has_wildcard(name) || !files.contains_key(*name));
    for pattern in patterns.filter_map(|name| PathPattern::new(name).ok()) {
        pattern.positions(&paths).for_each(|position| is_mentioned[position] = true);
    }
    files.values_mut().zip(is_mentioned).for_each(|(file, is_mentioned)| file.is_mentioned = is_mentioned);
}

fn folders(files: &BTreeMap<String, File>) -> BTreeMap<String, Folder> {
    let mut folders = BTreeMap::from([(String::new(), Folder::default())]);
    for (path, file) in files {
        let (mut child, authority) = (path.as_str(), file.authority());
        while !child.is_empty() {
            let folder = folders.entry(parent(child).to_owned()).or_default();
            if child == path {
                folder.files.push(path.clone());
            } else {
                folder.folders.insert(child.to_owned());
            }
            folder.counts.add(authority);
            folder.owners.extend(file.owners.keys().cloned());
            folder.open_findings.extend(file.open_findings.iter().cloned());
            child = parent(child);
        }
    }
    folders
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn last_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
