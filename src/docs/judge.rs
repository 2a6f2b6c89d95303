//! Asks the history whether a mention that the code lacks was ever true.

use std::collections::{HashMap, HashSet};

use super::documents::Document;
use super::earlier_code::EarlierCode;
use super::history::{Age, History, Written};
use super::names::{self, Wanted};
use super::paths::Readings;
use super::selection::extension;
use super::tree::{self, Content, Tree};
use crate::format::mentions::{Mention, Place};
use crate::git::{FileVersion, Git, TreeEntry};
use crate::model::Result;

/// A mention of a path or of names that the tree lacks.
pub struct Missing<'d> {
    pub document: &'d Document,
    pub mention: &'d Mention,
    pub path: Option<Readings>,
    pub names: Vec<&'d str>,
}

pub enum Verdict {
    /// It was not in the code when it was written either: an outside name, or an example.
    NeverThere,
    Stale(Removal),
    /// This clone has too little history to tell.
    Unknown,
}

/// What became of a path or a name.
#[derive(Clone)]
pub struct Removal {
    /// The path from the root, or the name.
    pub of: String,
    pub commit: Option<String>,
    pub successor: Option<String>,
}

pub struct Judge<'a, 'd> {
    tree: &'a Tree<'a>,
    history: History<'a>,
    code: EarlierCode<'a, 'd>,
    extensions: HashSet<String>,
    removed_names: HashMap<&'d str, Removal>,
}

impl<'a, 'd> Judge<'a, 'd> {
    pub fn new(tree: &'a Tree<'a>, history: History<'a>, missing: &[Missing<'d>]) -> Self {
        let names = Wanted::new(missing.iter().flat_map(|one| one.names.iter().copied()));
        let extensions = tree.files().filter_map(|file| extension(&file.path).map(str::to_owned)).collect();
        Self { tree, history, code: EarlierCode::new(tree, names), extensions, removed_names: HashMap::new() }
    }

    pub fn judge(&mut self, missing: &Missing<'d>) -> Result<Verdict> {
        let paths = missing
            .path
            .as_ref()
            .map(|path| path.among_removed(&self.history.removed, &self.tree.paths))
            .unwrap_or_default();
        let is_file_name =
            extension(&missing.mention.text).is_some_and(|extension| self.extensions.contains(extension));
        let names = if is_file_name { &[] } else { &missing.names[..] };
        if paths.is_empty() && names.is_empty() && !self.tree.git.has_cut_history() {
            return Ok(Verdict::NeverThere);
        }
        let line = missing.document.lines.get(missing.mention.line - 1).map_or("", String::as_str);
        let (age, otherwise) = match self.history.written(&missing.document.path, line)? {
            Written::At(age) => (age, Verdict::NeverThere),
            Written::NoLaterThan(age) => (age, Verdict::Unknown),
            Written::Now => return Ok(Verdict::NeverThere),
            Written::Unknown => return Ok(Verdict::Unknown),
        };
        let Some(commit) = self.history.commit(age).map(str::to_owned) else {
            return Ok(Verdict::NeverThere);
        };
        for path in paths {
            let is_named = match self.tree.git.entry(&commit, &path)? {
                TreeEntry::Absent => false,
                TreeEntry::Folder => {
                    missing.path.as_ref().is_some_and(|readings| readings.may_be_folder(&path))
                }
                _ => true,
            };
            if is_named {
                return self.judge_path(missing, path);
            }
        }
        let Some(name) = names.last() else { return Ok(otherwise) };
        let found = self.code.in_commit(&commit)?;
        if names.iter().all(|name| found.has(name)) {
            return self.removal_of_name(name, &commit).map(Verdict::Stale);
        }
        Ok(if found.is_incomplete { Verdict::Unknown } else { otherwise })
    }

    fn judge_path(&self, missing: &Missing, path: String) -> Result<Verdict> {
        // What is now built, or made by each user, is still there for a reader. A link to it leads nowhere.
        let is_ignored = || {
            self.tree.git.ignored_among(&[&path, &format!("{path}/")]).is_ok_and(|paths| !paths.is_empty())
        };
        if self.tree.may_have_unlisted(&path)? || (missing.mention.place != Place::Link && is_ignored()) {
            return Ok(Verdict::NeverThere);
        }
        let commit = self.history.removal(&path).and_then(|age| self.history.commit(age)).map(str::to_owned);
        Ok(Verdict::Stale(Removal { commit, successor: self.history.new_place(&path, self.tree), of: path }))
    }

    /// Follows a name from a commit that has it, through the files that it moves to, until none has it.
    fn removal_of_name(&mut self, name: &'d str, commit: &str) -> Result<Removal> {
        if let Some(known) = self.removed_names.get(name) {
            return Ok(known.clone());
        }
        let (mut files, mut last) = (self.code.files_declaring(commit, name)?, None);
        while let Some(age) =
            self.last_removal(name, &files)?.filter(|age| last.is_none_or(|last| *age < last))
        {
            last = Some(age);
            files = match self.history.commit(age) {
                Some(commit) => self.code.files_declaring(commit, name)?,
                None => Vec::new(),
            };
        }
        let removal = Removal {
            of: name.to_owned(),
            commit: last.and_then(|age| self.history.commit(age)).map(str::to_owned),
            successor: last.map(|age| self.new_name(name, age)).transpose()?.flatten(),
        };
        self.removed_names.insert(name, removal.clone());
        Ok(removal)
    }

    /// The newest change set that took the name out of one of these files, or moved one that had it.
    fn last_removal(&mut self, name: &str, files: &[String]) -> Result<Option<Age>> {
        let mut last: Option<Age> = None;
        for path in files {
            for (age, change) in self.history.changes_to(path) {
                if last.is_some_and(|last| last <= age) {
                    break;
                }
                let [before, after] = [&change.before, &change.after]
                    .map(|side| side.as_ref().filter(|side| side.path == *path));
                if self.code.declares(before, name)? && !self.code.declares(after, name)? {
                    last = Some(age);
                }
            }
        }
        Ok(last)
    }

    /// The word that replaced the name in that change set, if its file still has it.
    fn new_name(&mut self, name: &str, age: Age) -> Result<Option<String>> {
        let text = |file: &FileVersion| text_of(self.tree.git, file);
        for change in self.history.changes(age) {
            let (Some(before), Some(after)) = (&change.before, &change.after) else { continue };
            if self.code.declares(Some(before), name)?
                && let Some(new_name) = names::replacement(name, &text(before)?, &text(after)?)
                && let Some(present) =
                    self.history.follow(&after.path, age, self.tree).and_then(|path| self.tree.file(&path))
                && text(&present)?.contains(&new_name)
            {
                return Ok(Some(new_name));
            }
        }
        Ok(None)
    }
}

fn text_of(git: &Git, file: &FileVersion) -> Result<String> {
    Ok(match tree::read(git, file)? {
        Content::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Content::TooLarge | Content::Missing => String::new(),
    })
}
