//! The checks that fail at the end of a diff.

use std::time::Duration;

use super::diff::Diff;
use super::report::{Cause, FailOn, Review, Unchecked, ViolatedCheck, ViolatedItem};
use crate::model::check::{Check, CheckResult, CheckState};
use crate::model::{Key, Result};

/// A review often runs in a fresh clone, where no count is kept yet.
const TIME_LIMIT: Duration = Duration::from_secs(60);

impl Diff<'_> {
    /// Fills in `violated`, and adds to `unchecked` the checks that cannot be evaluated.
    pub(super) fn evaluate_checks(&self, review: &mut Review) -> Result<()> {
        let items = self.base.store().live_checks()?;
        let checker = self.base.checker_of(self.after).within(TIME_LIMIT);
        checker.prepare(items.iter().flat_map(|(_, checks)| checks.readable()));
        for (key, checks) in &items {
            let mut violated = Vec::new();
            for result in checker.results(checks, |path| self.changed.contains(path)) {
                match result.state {
                    CheckState::Holds => {}
                    CheckState::Violated => violated.push(ViolatedCheck { result, count_before: None }),
                    CheckState::Unknown => review.unchecked.push(unknown_check(key, &result)),
                }
            }
            if !violated.is_empty() {
                review
                    .violated
                    .push(ViolatedItem { item: self.describe(key, Vec::new())?, checks: violated });
            }
        }
        // Its counts are saved before the next checker loads them.
        drop(checker);
        self.compare_with_start(&mut review.violated);
        review.violated.sort_by_key(|violated| !violated.item.blocking);
        Ok(())
    }

    /// Lets a reader tell a violation that the diff brings from one that it inherits, and puts first the
    /// places in files whose count has risen.
    fn compare_with_start(&self, violated: &mut [ViolatedItem]) {
        let Some(before) = self.before else { return };
        let is_affected = |check: &Check| check.covers_any(self.changed.iter().map(String::as_str));
        let (affected, unaffected): (Vec<_>, Vec<_>) =
            (violated.iter_mut().flat_map(|item| &mut item.checks))
                .partition(|one| one.result.check.as_ref().is_some_and(is_affected));
        unaffected.into_iter().for_each(|one| one.count_before = one.result.count);
        let checks: Vec<Check> = affected.iter().filter_map(|one| one.result.check.clone()).collect();
        let earlier: Vec<_> = {
            let checker = self.base.checker_of(before);
            checker.prepare(&checks);
            checks.iter().map(|check| checker.counts_by_file(check)).collect()
        };
        let checker = self.base.checker_of(self.after);
        for ((one, check), earlier) in affected.into_iter().zip(&checks).zip(earlier) {
            one.count_before = earlier.as_ref().map(|earlier| earlier.values().sum());
            if let Some((earlier, now)) = earlier.zip(checker.counts_by_file(check)) {
                one.result.places = checker.result(check, |path| now.get(path) > earlier.get(path)).places;
            }
        }
    }
}

fn unknown_check(key: &Key, result: &CheckResult) -> Unchecked {
    let problem = format!("a check of {key} cannot be evaluated: {}", result.reason);
    let remedy = result.hint.clone().unwrap_or_default();
    Unchecked::new(Cause::UnknownCheck, &[FailOn::Violated], problem, remedy)
}
