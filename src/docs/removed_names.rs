//! What became of the names that the code once declared.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::earlier_code::{AtCommit, EarlierCode};
use super::history::{Age, History};
use super::report::Removal;
use super::tree::{self, Content, Tree};
use super::{Progress, names};
use crate::git::{FileVersion, Git};
use crate::model::Result;

/// For each name, the files that declare it at some commit.
pub type Declarers<'n> = BTreeMap<&'n str, Vec<Rc<str>>>;

/// A name's last removal so far, and the files that had it before that.
type LastRemoval = (Age, Vec<Rc<str>>);

pub struct RemovedNames<'a, 'n> {
    pub tree: &'a Tree<'a>,
    pub history: &'a History,
    pub code: EarlierCode<'a, 'n>,
    pub progress: Progress<'a>,
}

impl<'n> RemovedNames<'_, 'n> {
    /// What the code declared after each of these change sets, but for one that is not committed.
    pub fn code_at(&mut self, ages: BTreeSet<Age>) -> Result<BTreeMap<Age, AtCommit<'n>>> {
        let (ages, commits): (Vec<Age>, Vec<&str>) =
            ages.into_iter().filter_map(|age| Some((age, self.history.commit(age)?))).unzip();
        Ok(ages.into_iter().zip(self.code.at(&commits, self.progress)?).collect())
    }

    /// Follows each name from these files, through those that it moves to, until none has it.
    pub fn removals(&mut self, mut open: Declarers<'n>) -> Result<BTreeMap<&'n str, Removal>> {
        let mut last: BTreeMap<&'n str, Option<LastRemoval>> =
            open.keys().map(|name| (*name, None)).collect();
        while !open.is_empty() {
            let mut later = Vec::new();
            for (name, files) in open {
                let is_later = |age: &Age| last[name].as_ref().is_none_or(|(last, _)| age < last);
                if let Some(age) = self.last_removal(name, &files)?.filter(is_later) {
                    last.insert(name, Some((age, files)));
                    later.push((name, age));
                }
            }
            let code = self.code_at(later.iter().map(|(_, age)| *age).collect())?;
            let declarers = |(name, age)| Some((name, code.get(&age)?.files_declaring(name).collect()));
            open = later.into_iter().filter_map(declarers).collect();
        }
        let mut removals = BTreeMap::new();
        for (name, last) in last {
            let mut removal = Removal { of: name.to_owned(), commit: None, successor: None };
            if let Some((age, files)) = last {
                removal.commit = self.history.commit(age).map(str::to_owned);
                removal.successor = self.new_name(name, age, &files)?;
            }
            removals.insert(name, removal);
        }
        Ok(removals)
    }

    /// The newest change set that took the name out of one of these files, or moved one that had it.
    fn last_removal(&mut self, name: &str, files: &[Rc<str>]) -> Result<Option<Age>> {
        let mut last: Option<Age> = None;
        for path in files {
            for (age, change) in self.history.changes_to(path) {
                if last.is_some_and(|last| last <= age) {
                    break;
                }
                let [before, after] = [&change.before, &change.after]
                    .map(|side| side.as_ref().filter(|side| *side.path == **path));
                if self.code.declares(before, name)? && !self.code.declares(after, name)? {
                    last = Some(age);
                }
            }
        }
        Ok(last)
    }

    /// The word that replaced the name in one of these files in that change set, if the file still has it.
    fn new_name(&self, name: &str, age: Age, files: &[Rc<str>]) -> Result<Option<String>> {
        let text = |file: &FileVersion| text_of(self.tree.git, file);
        for change in self.history.changes(age) {
            let (Some(before), Some(after)) = (&change.before, &change.after) else { continue };
            if files.iter().any(|file| **file == *before.path)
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
