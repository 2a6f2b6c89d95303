//! Events that cannot be read or applied, or that the diff removes.

use std::collections::HashSet;

use crate::format::log::{CONFLICT_MARKER, EventLine};
use crate::knowledge::review::diff::{BaseFiles, Diff};
use crate::knowledge::review::report::{Cause, FailOn, Unchecked};
use crate::model::{Result, offenders};

/// How many unreadable lines are reported one by one.
const LINES_REPORTED: usize = 25;

impl Diff<'_> {
    /// A line that is not read may have said anything, so it fails however old it is.
    pub(super) fn unread_lines(&self) -> Result<Vec<Unchecked>> {
        let store = self.base.store();
        let (health, mut found) = (store.log_health()?, Vec::new());
        let restore = "Restore the line as it was written; `git log -p` shows what changed it. Delete one \
                       that a crash tore.";
        for fault in store.log_faults(LINES_REPORTED)? {
            let (fails, remedy) = match &*fault.reason {
                CONFLICT_MARKER => (&[FailOn::Unsynced][..], "Run `fieldbook doctor --fix`."),
                _ => (FailOn::OF_BASE, restore),
            };
            let path = self.shown_path(&fault.file);
            let problem = format!("{path}:{} cannot be read, because {}", fault.line, fault.reason);
            found.push(Unchecked::new(Cause::DamagedLog, fails, problem, remedy).at(path, Some(fault.line)));
        }
        if health.malformed > LINES_REPORTED {
            let problem = format!("{} log lines in all cannot be read", health.malformed);
            found.push(Unchecked::new(
                Cause::DamagedLog,
                FailOn::OF_BASE,
                problem,
                "`fieldbook log` lists them.",
            ));
        }
        if !health.twins.is_empty() {
            let problem = format!("different log lines share the id {}", offenders(&health.twins));
            let remedy = "Delete the line that was altered; `git log -p` shows which.";
            found.push(Unchecked::new(Cause::DamagedLog, FailOn::OF_BASE, problem, remedy));
        }
        for copy in store.log_copies()?.into_iter().filter(|copy| copy.missing > 0) {
            let path = self.shown_path(&copy.file);
            let problem =
                format!("{path} is a copy of the log, with {} event(s) that the log lacks", copy.missing);
            let remedy = "Put them back with `fieldbook recover`, and delete the copy.";
            found.push(Unchecked::new(Cause::DamagedLog, FailOn::OF_BASE, problem, remedy).at(path, None));
        }
        let unapplied = store.unapplied_events()?;
        if !unapplied.is_empty() {
            let problem = format!("this release cannot apply these events: {}", list(&unapplied));
            let remedy = "Upgrade Fieldbook where the check runs, or restore the lines if they were edited.";
            found.push(Unchecked::new(Cause::UnknownFormat, FailOn::OF_BASE, problem, remedy));
        }
        Ok(found)
    }

    /// The log only grows, so events leave it by accident, unless a revert says otherwise.
    pub(super) fn removed_events(&self, files: &BaseFiles) -> Result<Vec<Unchecked>> {
        let (git, store) = (files.versions.git(), self.base.store());
        let Some(mut from) = files.from.clone().filter(|_| !files.diff.removed.is_empty()) else {
            return Ok(Vec::new());
        };
        let tip = self.range.to.as_ref().filter(|_| files.is_in_range);
        let mut removed = files.diff.removed.clone();
        // What the other branch gained since they parted was never here to be removed.
        if let Some(parted) =
            tip.filter(|_| self.range.is_direct).and_then(|to| git.merge_base(&from, to).ok())
        {
            removed = files.versions.diff(Some(&parted), files.to.as_deref())?.removed;
            from = parted;
        }
        let rewritten: HashSet<&String> = files.diff.added.iter().map(|line| &line.id).collect();
        let mut by_revert = HashSet::new();
        for (parent, commit) in tip.map(|to| git.reverts(&from, to)).transpose()?.unwrap_or_default() {
            by_revert.extend(
                files.versions.diff(Some(&parent), Some(&commit))?.removed.into_iter().map(|line| line.id),
            );
        }
        let (mut lost, mut reverted) = (Vec::new(), Vec::new());
        for line in removed {
            if by_revert.contains(&line.id) {
                reverted.push(line);
            } else if rewritten.contains(&line.id) || !store.is_visible(&line.id)? {
                lost.push(line);
            }
        }
        let restore = format!(
            "Restore the lines as {from:.12} has them. To take knowledge back, supersede, invalidate or close \
             it, or use `git revert`."
        );
        let kinds: [(_, &[FailOn], _, _); 2] = [
            (lost, FailOn::OF_BASE, "the diff removes or alters", &*restore),
            (reverted, &[], "a revert removes", "What they recorded is no longer checked."),
        ];
        let found =
            kinds.into_iter().filter(|(lines, ..)| !lines.is_empty()).map(|(lines, fails, fact, remedy)| {
                Unchecked::new(
                    Cause::RemovedEvents,
                    fails,
                    format!("{fact} these events: {}", list(&lines)),
                    remedy,
                )
            });
        Ok(found.collect())
    }
}

fn list(lines: &[EventLine]) -> String {
    let describe =
        |line: &EventLine| format!("{} {} ({})", line.entry.operation, line.entry.concept_id, line.id);
    offenders(&lines.iter().map(describe).collect::<Vec<_>>())
}
