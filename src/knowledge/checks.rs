//! How the checks of records and claims stand to the working tree.

use std::collections::HashSet;

use super::reader::Knowledge;
use crate::model::check::{CheckResult, CheckState, Checks};
use crate::model::{Item, Kind, Result, Warning};

impl Knowledge<'_> {
    /// One result for each of an item's checks. Those of an item that is not live are not evaluated.
    pub fn check_results(&self, item: &Item) -> Vec<CheckResult> {
        if item.is_live() { self.checker.results(&item.checks(), |_| false) } else { Vec::new() }
    }

    /// Evaluates many checks in one pass over the files.
    pub(super) fn prepare_checks(&self, checks: impl IntoIterator<Item = Checks>) {
        let checks: Vec<Checks> = checks.into_iter().filter(|checks| !checks.is_empty()).collect();
        self.checker.prepare(checks.iter().flat_map(Checks::readable));
    }

    pub(super) fn check_warnings(&self, checks: &Checks) -> Vec<Warning> {
        self.checker.results(checks, |_| false).into_iter().filter_map(Warning::of_check).collect()
    }

    /// The ids of the live records, among those that are wanted, with a check that the code breaks.
    pub(super) fn violated_records(&self, is_wanted: impl Fn(&str) -> bool) -> Result<HashSet<String>> {
        let mut checked = self.base.store().live_checks()?;
        checked.retain(|(key, _)| key.kind == Kind::Record && is_wanted(&key.id));
        self.checker.prepare(checked.iter().flat_map(|(_, checks)| checks.readable()));
        checked.retain(|(_, checks)| {
            self.checker.results(checks, |_| false).iter().any(|result| result.state == CheckState::Violated)
        });
        Ok(checked.into_iter().map(|(key, _)| key.id).collect())
    }

    /// The violated checks that an edit of these files may be the cause of, the most important first. Each
    /// covers one of them, and either counts something in it or falls short.
    pub fn violated_by(&self, paths: &[&str]) -> Result<Vec<(Item, CheckResult)>> {
        let scopes = self.scopes()?.iter().filter(|scope| scope.is_check && scope.is_live);
        let covering = scopes.filter(|scope| paths.iter().any(|path| scope.paths.covers(path)));
        let mut items = covering.map(|scope| self.indexed_item(&scope.key)).collect::<Result<Vec<_>>>()?;
        items.sort_by_cached_key(|item| (item.importance(), item.key()));
        items.dedup_by_key(|item| item.key());
        self.prepare_checks(items.iter().map(Item::checks));
        let is_caused = |result: &CheckResult| {
            let Some(check) = result.check.as_ref().filter(|_| result.state == CheckState::Violated) else {
                return false;
            };
            match result.count.is_some_and(|count| check.exceeds(count)) {
                true => result.places.iter().any(|place| paths.contains(&&*place.file_path)),
                false => check.covers_any(paths.iter().copied()),
            }
        };
        let mut violated = Vec::new();
        for item in &items {
            let results = self.checker.results(&item.checks(), |path| paths.contains(&path));
            violated.extend(results.into_iter().filter(is_caused).map(|result| (item.clone(), result)));
        }
        Ok(violated)
    }
}
