//! Findings' pages and records' files that show knowledge which the log lacks.

use std::collections::HashSet;

use crate::base::PageState;
use crate::knowledge::review::diff::{BaseFiles, Diff};
use crate::knowledge::review::report::{Cause, FailOn, Unchecked};
use crate::model::{Kind, Result};

const UNSYNCED: &[FailOn] = &[FailOn::Unsynced];

impl Diff<'_> {
    /// A finding's page is written with its event, so one that says something else shows that events are
    /// missing. Pages are compared where the diff changes them or their findings; in a check of the working
    /// tree for `unsynced`, all are. A page without any finding is always noticed.
    pub(super) fn pages(&self, files: &BaseFiles, fail_on: &[FailOn]) -> Result<Vec<Unchecked>> {
        let (versions, to) = (&files.versions, files.to.as_deref());
        let mut suspects = files.diff.pages.clone();
        suspects.extend(files.diff.findings_changed(self.base.store())?);
        let compares_all = self.range.to.is_none() && fail_on.contains(&FailOn::Unsynced);
        let known: HashSet<String> = self.base.store().ids(Kind::Finding)?.into_iter().collect();
        let mut pages = versions.findings_with_pages(to)?;
        pages.retain(|id| compares_all || suspects.contains(id) || !known.contains(id));
        pages.sort();
        let left_behind = self.findings_left_behind(files)?;
        let mut found = Vec::new();
        for id in pages {
            let path = versions.page_path(&id);
            let Some(page) = versions.read(to, &path)? else { continue };
            let fact = match self.base.page_state(&id, &page)? {
                PageState::Orphan => "is the page of a finding that the log does not hold",
                PageState::Stale => "does not say what the log says",
                PageState::Sound if left_behind.contains(&id) => {
                    "is committed, and an event that it shows is not"
                }
                PageState::Sound => continue,
            };
            let remedy = "Commit the missing event: `git commit -a` leaves out new files under log/. If no \
                          event is missing, delete the page and run `fieldbook sync`.";
            let fails =
                if self.names_changed_code(&page) { &[FailOn::Drifted, FailOn::Unsynced] } else { UNSYNCED };
            let path = self.shown_path(&format!("findings/{id}.md"));
            found.push(
                Unchecked::new(Cause::PageWithoutEvent, fails, format!("{path} {fact}"), remedy)
                    .at(path, None),
            );
        }
        Ok(found)
    }

    /// The findings whose pages the range commits while their events are only in this working tree.
    fn findings_left_behind(&self, files: &BaseFiles) -> Result<Vec<String>> {
        let is_at_head = files.is_in_range && files.to.is_none() && !files.diff.pages.is_empty();
        let Some(head) = self.range.to.as_deref().filter(|_| is_at_head) else { return Ok(Vec::new()) };
        let uncommitted = files.versions.diff(Some(head), None)?;
        let mut ids = uncommitted.findings_changed(self.base.store())?;
        ids.retain(|id| files.diff.pages.contains(id) && !uncommitted.pages.contains(id));
        Ok(ids)
    }

    /// A record's file that cannot be read is `unsynced` already. It may also hide an anchor or a check.
    pub(super) fn unreadable_records(&self, files: &BaseFiles) -> Result<Vec<Unchecked>> {
        let (store, mut found) = (self.base.store(), Vec::new());
        for (id, _, fault) in store.unserved_files()? {
            let (name, Some(fault)) = (format!("{id}.md"), fault) else { continue };
            let file = files.versions.read(files.to.as_deref(), &files.versions.path(&name));
            let file = file.ok().flatten();
            let may_have_checks =
                file.as_ref().is_none_or(|file| memchr::memmem::find(file, b"checks:").is_some());
            let (fact, fails): (_, &[FailOn]) =
                match (file.is_none_or(|file| self.names_changed_code(&file)), may_have_checks) {
                    _ if store.record(&id)?.is_some() => continue,
                    (true, true) => ("may be about changed code", &[FailOn::Drifted, FailOn::Violated]),
                    (true, false) => ("may be about changed code", &[FailOn::Drifted]),
                    (false, true) => ("may have checks", &[FailOn::Violated]),
                    (false, false) => continue,
                };
            let path = self.shown_path(&name);
            let problem = format!("{path} {fact}, and cannot be read: {}", fault.reason);
            let unchecked = Unchecked::new(Cause::UnreadableRecord, fails, problem, "Correct that file.");
            found.push(unchecked.at(path, Some(fault.line)));
        }
        Ok(found)
    }

    fn names_changed_code(&self, text: &[u8]) -> bool {
        self.changed.iter().any(|path| memchr::memmem::find(text, path.as_bytes()).is_some())
    }
}
