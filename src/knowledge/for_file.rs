//! What an agent is told of a file without asking: the items about it, and those that its code puts in doubt.

use super::place::Place;
use super::reader::Knowledge;
use super::state::State;
use crate::model::check::CheckResult;
use crate::model::{Importance, Item, Result, Warning};

/// An item about a file, with the base that holds it.
pub struct FileItem<'k> {
    knowledge: &'k Knowledge<'k>,
    pub item: Item,
}

/// The same, judged against the code.
pub struct JudgedItem {
    /// See [`FileItem::name`].
    pub name: String,
    pub item: Item,
    /// The path of the pinned base that holds it.
    pub base: Option<String>,
    pub state: State,
    /// Without those that only repeat the state.
    pub warnings: Vec<Warning>,
}

/// A failing check of the item with this name.
pub struct Violation {
    name: String,
    result: CheckResult,
}

fn name(knowledge: &Knowledge, item: &Item) -> String {
    match knowledge.name {
        Some(base) => format!("{base} {}", item.key()),
        None => item.key().to_string(),
    }
}

impl<'k> Knowledge<'k> {
    pub fn judged(&'k self, item: Item) -> Result<JudgedItem> {
        FileItem { knowledge: self, item }.judge()
    }

    /// The live records, claims and findings about a file, the most important first.
    pub fn items_for_file(&'k self, path: &str) -> Result<Vec<FileItem<'k>>> {
        let items = self.live_items_about(&Place::file(path))?.into_iter();
        let items = items.map(|(knowledge, item)| FileItem { knowledge, item });
        Ok(items.filter(|one| one.item.importance() < Importance::Background).collect())
    }

    /// The violations in any base that an edit of this file may be the cause of, each with the file's places first.
    pub fn violations_in(&self, path: &str) -> Result<Vec<Violation>> {
        let mut all = Vec::new();
        for knowledge in self.bases() {
            let violated = knowledge.violated_by(&[path])?.into_iter();
            all.extend(violated.map(|(item, result)| Violation { name: name(knowledge, &item), result }));
        }
        Ok(all)
    }
}

impl FileItem<'_> {
    /// Tells it from every other item of every base.
    pub fn name(&self) -> String {
        name(self.knowledge, &self.item)
    }

    pub fn judge(self) -> Result<JudgedItem> {
        let mut warnings = self.knowledge.warnings(&self.item)?;
        warnings.retain(|warning| !warning.is_routine());
        let (base, state) = (self.knowledge.name.map(str::to_owned), self.knowledge.state(&self.item)?);
        Ok(JudgedItem { name: self.name(), base, state, warnings, item: self.item })
    }
}

impl JudgedItem {
    /// Leaves it only those violations that are among `kept`.
    pub fn keep_violations(&mut self, kept: &[Violation]) {
        self.warnings.retain(|warning| !matches!(warning, Warning::Violated(_)));
        let own = kept.iter().filter(|violation| violation.name == self.name);
        self.warnings.splice(..0, own.map(|violation| Warning::Violated(violation.result.clone())));
    }

    /// How far the code is from what the item says: its citations that have drifted, and the count by which
    /// its checks fail. An edit that raises this has put the item in doubt, or further in doubt.
    pub fn doubt(&self) -> usize {
        let size = |warning: &Warning| match warning {
            Warning::Drifted { citations } => citations.iter().filter(|one| one.drift.needs_look()).count(),
            Warning::Violated(result) => {
                let (count, check) = (result.count.unwrap_or(0), result.check.as_ref());
                let over = check.and_then(|check| check.max).map_or(0, |max| count.saturating_sub(max));
                let under = check.and_then(|check| check.min).map_or(0, |min| min.saturating_sub(count));
                (over + under).max(1)
            }
            _ => 0,
        };
        self.warnings.iter().map(size).sum()
    }
}
