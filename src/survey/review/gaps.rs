//! The ways in which a base can be less than it seems, so that a review would pass for lack of knowledge.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::{Diff, Text};
use crate::base::{DEFAULT_FOLDER, PageState, STRAUSS_FOLDER};
use crate::format::log::{CONFLICT_MARKER, EventLine};
use crate::model::review::{Cause, FailOn, Unchecked};
use crate::model::{Kind, Result, offenders};

/// How many unreadable lines are reported one by one.
const LINES_REPORTED: usize = 25;

const DRIFTED: &[FailOn] = &[FailOn::Drifted];
const UNSYNCED: &[FailOn] = &[FailOn::Unsynced];
const DRIFTED_AND_UNSYNCED: &[FailOn] = &[FailOn::Drifted, FailOn::Unsynced];

impl Diff<'_> {
    pub(super) fn gaps(&self, fail_on: &[FailOn]) -> Result<Vec<Unchecked>> {
        if let Some(gap) = self.no_base()? {
            return Ok(vec![gap]);
        }
        let mut gaps = self.unread_lines()?;
        gaps.extend(self.other_bases());
        if let Some(text) = &self.text {
            gaps.extend(self.not_in_git(text)?);
            gaps.extend(self.removed_events(text)?);
            gaps.extend(self.pages(text, fail_on)?);
            gaps.extend(self.unreadable_records(text)?);
        }
        Ok(gaps)
    }

    /// The base's file `name` as someone at the project's root would type it.
    fn path(&self, name: &str) -> String {
        let folder = self.after.base_path().map_or(self.knowledge.dir(), Path::new);
        folder.join(name).to_string_lossy().trim_end_matches('/').to_owned()
    }

    /// A base that `init` has just made holds nothing, and is no fault unless the knowledge is elsewhere.
    fn no_base(&self) -> Result<Option<Unchecked>> {
        let (base, store) = (self.knowledge, self.knowledge.store());
        if store.visible_events()? > 0 || !store.ids(Kind::Record)?.is_empty() {
            return Ok(None);
        }
        let is_made = match &self.text {
            Some(Text { versions, to: Some(to), .. }) => versions.is_in(to)?,
            _ => base.exists() && base.dir().join(".gitattributes").exists(),
        };
        let here = self.path("");
        let files = match &self.range.to {
            Some(to) => self.git.tree(to, "")?.into_keys().collect(),
            None => self.git.files()?,
        };
        let tracked: BTreeSet<&str> = files.iter().filter_map(|path| base_around(path)).collect();
        let elsewhere: Vec<&str> = tracked.iter().copied().filter(|folder| *folder != here).collect();
        let (problem, remedy) = if !is_made && tracked.contains(&*here) {
            let remedy =
                format!("Check it out; in a sparse checkout, with `git sparse-checkout add {here}`.");
            (format!("git has the base {here}, and this checkout does not"), remedy)
        } else if !elsewhere.is_empty() && !(is_made && base.location().is_named) {
            let problem = format!("there is no knowledge in {here}, but a base at {}", offenders(&elsewhere));
            (problem, "Run the review in the folder that holds the base, or name it with `--bundle`.".into())
        } else if !is_made && store.log_health()?.malformed == 0 {
            let remedy = "Commit the base, check out the submodule that holds it, or name it with `--bundle`. \
                          `fieldbook init` makes a new one.";
            (format!("there is no base at {here}, so nothing was checked"), remedy.into())
        } else {
            return Ok(None);
        };
        Ok(Some(Unchecked::new(Cause::NoBase, FailOn::ALL, problem, remedy)))
    }

    /// The bases that are nearer to some changed code than this one. Naming a base says which is meant.
    fn other_bases(&self) -> Vec<Unchecked> {
        let (location, root) = (self.knowledge.location(), self.after.root());
        if location.is_named {
            return Vec::new();
        }
        let folders: BTreeSet<&Path> =
            self.changed.iter().flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
        let nearer = folders.into_iter().filter(|folder| !location.dir.starts_with(root.join(folder)));
        let bases = nearer.flat_map(|folder| [DEFAULT_FOLDER, STRAUSS_FOLDER].map(|name| folder.join(name)));
        let gap = |folder: &str| {
            let remedy = format!(
                "Review each base by name: once with `--bundle {folder}`, and once with `--bundle {}`.",
                self.path("")
            );
            let problem =
                format!("the diff changes code that has a base of its own, {folder}, which was not read");
            Unchecked::new(Cause::OtherBase, DRIFTED, problem, remedy)
        };
        let is_base = |folder: &&str| {
            let mut entries = root.join(folder).read_dir().into_iter().flatten().flatten();
            entries.any(|entry| entry.file_name() != ".local")
        };
        bases.filter_map(|folder| folder.to_str().filter(is_base).map(gap)).collect()
    }

    /// A line that is not read may have said anything, so it fails however old it is.
    fn unread_lines(&self) -> Result<Vec<Unchecked>> {
        let store = self.knowledge.store();
        let (health, mut gaps) = (store.log_health()?, Vec::new());
        let restore = "Restore the line as it was written; `git log -p` shows what changed it. Delete one \
                       that a crash tore.";
        for fault in store.log_faults(LINES_REPORTED)? {
            let (fails, remedy) = match &*fault.reason {
                CONFLICT_MARKER => (UNSYNCED, "Run `fieldbook doctor --fix`."),
                _ => (FailOn::ALL, restore),
            };
            let path = self.path(&fault.file);
            let problem = format!("{path}:{} cannot be read, because {}", fault.line, fault.reason);
            gaps.push(Unchecked::new(Cause::DamagedLog, fails, problem, remedy).at(path, Some(fault.line)));
        }
        if health.malformed > LINES_REPORTED {
            let problem = format!("{} log lines in all cannot be read", health.malformed);
            gaps.push(Unchecked::new(Cause::DamagedLog, FailOn::ALL, problem, "`fieldbook log` lists them."));
        }
        if !health.twins.is_empty() {
            let problem = format!("different log lines share the id {}", offenders(&health.twins));
            let remedy = "Delete the line that was altered; `git log -p` shows which.";
            gaps.push(Unchecked::new(Cause::DamagedLog, FailOn::ALL, problem, remedy));
        }
        for copy in store.log_copies()?.into_iter().filter(|copy| copy.missing > 0) {
            let path = self.path(&copy.file);
            let problem =
                format!("{path} is a copy of the log, with {} event(s) that the log lacks", copy.missing);
            let remedy = "Put them back with `fieldbook recover`, and delete the copy.";
            gaps.push(Unchecked::new(Cause::DamagedLog, FailOn::ALL, problem, remedy).at(path, None));
        }
        let unapplied = store.unapplied_events()?;
        if !unapplied.is_empty() {
            let problem = format!("this release cannot apply these events: {}", list(&unapplied));
            let remedy = "Upgrade Fieldbook where the check runs, or restore the lines if they were edited.";
            gaps.push(Unchecked::new(Cause::UnknownFormat, FailOn::ALL, problem, remedy));
        }
        Ok(gaps)
    }

    fn not_in_git(&self, text: &Text) -> Result<Option<Unchecked>> {
        let gap = |fails, problem, remedy| Ok(Some(Unchecked::new(Cause::NotInGit, fails, problem, remedy)));
        let stop_ignoring = "Stop ignoring the base, run `fieldbook sync`, and commit it. For private notes \
                             there is `fieldbook init --independent`.";
        if text.to.is_some() {
            return Ok(None);
        }
        if !text.diff.ignored.is_empty() {
            let problem = format!("git ignores {}, so no clone has that", offenders(&text.diff.ignored));
            return gap(UNSYNCED, problem, stop_ignoring);
        }
        if self.knowledge.store().visible_events()? == 0 && text.versions.ignores_log()? {
            let problem =
                format!("git ignores the log of {}, and this checkout has no events", self.path(""));
            return gap(FailOn::ALL, problem, stop_ignoring);
        }
        if let Some(to) = self.range.to.as_ref().filter(|_| text.is_in_range)
            && !text.versions.is_in(to)?
        {
            let problem = format!("the base {} is not in the commit {to:.12}", self.path(""));
            return gap(UNSYNCED, problem, "Commit it with `fieldbook commit`.");
        }
        Ok(None)
    }

    /// The log only grows, so events leave it by accident, unless a revert says otherwise.
    fn removed_events(&self, text: &Text) -> Result<Vec<Unchecked>> {
        let (git, store) = (text.versions.git(), self.knowledge.store());
        let Some(mut from) = text.from.clone().filter(|_| !text.diff.removed.is_empty()) else {
            return Ok(Vec::new());
        };
        let tip = self.range.to.as_ref().filter(|_| text.is_in_range);
        let mut removed = text.diff.removed.clone();
        // What the other branch gained since they parted was never here to be removed.
        if let Some(parted) =
            tip.filter(|_| self.range.is_direct).and_then(|to| git.merge_base(&from, to).ok())
        {
            removed = text.versions.diff(Some(&parted), text.to.as_deref())?.removed;
            from = parted;
        }
        let rewritten: HashSet<&String> = text.diff.added.iter().map(|line| &line.id).collect();
        let mut by_revert = HashSet::new();
        for (parent, commit) in tip.map(|to| git.reverts(&from, to)).transpose()?.unwrap_or_default() {
            by_revert.extend(
                text.versions.diff(Some(&parent), Some(&commit))?.removed.into_iter().map(|line| line.id),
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
            (lost, FailOn::ALL, "the diff removes or alters", &*restore),
            (reverted, &[], "a revert removes", "What they recorded is no longer checked."),
        ];
        let gaps =
            kinds.into_iter().filter(|(lines, ..)| !lines.is_empty()).map(|(lines, fails, fact, remedy)| {
                Unchecked::new(
                    Cause::RemovedEvents,
                    fails,
                    format!("{fact} these events: {}", list(&lines)),
                    remedy,
                )
            });
        Ok(gaps.collect())
    }

    /// A finding's page is written with its event, so one that says something else shows that events are
    /// missing. Pages are compared where the diff changes them or their findings; in a check of the working
    /// tree for `unsynced`, all are. A page without any finding is always noticed.
    fn pages(&self, text: &Text, fail_on: &[FailOn]) -> Result<Vec<Unchecked>> {
        let (versions, to) = (&text.versions, text.to.as_deref());
        let mut suspects = text.diff.pages.clone();
        suspects.extend(text.diff.findings_changed(self.knowledge)?);
        let compares_all = self.range.to.is_none() && fail_on.contains(&FailOn::Unsynced);
        let known: HashSet<String> = self.knowledge.store().ids(Kind::Finding)?.into_iter().collect();
        let mut pages = versions.findings_with_pages(to)?;
        pages.retain(|id| compares_all || suspects.contains(id) || !known.contains(id));
        pages.sort();
        let left_behind = self.findings_left_behind(text)?;
        let mut gaps = Vec::new();
        for id in pages {
            let path = versions.page_path(&id);
            let Some(page) = versions.read(to, &path)? else { continue };
            let fact = match self.knowledge.page_state(&id, &page)? {
                PageState::Orphan => "is the page of a finding that the log does not hold",
                PageState::Stale => "does not say what the log says",
                PageState::Sound if left_behind.contains(&id) => {
                    "is committed, and an event that it shows is not"
                }
                PageState::Sound => continue,
            };
            let remedy = "Commit the missing event: `git commit -a` leaves out new files under log/. If no \
                          event is missing, delete the page and run `fieldbook sync`.";
            let fails = if self.names_changed_code(&page) { DRIFTED_AND_UNSYNCED } else { UNSYNCED };
            let path = self.path(&format!("findings/{id}.md"));
            gaps.push(
                Unchecked::new(Cause::PageWithoutEvent, fails, format!("{path} {fact}"), remedy)
                    .at(path, None),
            );
        }
        Ok(gaps)
    }

    /// The findings whose pages the range commits while their events are only in this working tree.
    fn findings_left_behind(&self, text: &Text) -> Result<Vec<String>> {
        let is_at_head = text.is_in_range && text.to.is_none() && !text.diff.pages.is_empty();
        let Some(head) = self.range.to.as_deref().filter(|_| is_at_head) else { return Ok(Vec::new()) };
        let uncommitted = text.versions.diff(Some(head), None)?;
        let mut ids = uncommitted.findings_changed(self.knowledge)?;
        ids.retain(|id| text.diff.pages.contains(id) && !uncommitted.pages.contains(id));
        Ok(ids)
    }

    /// A record's file that cannot be read is `unsynced` already. It may also hide an anchor.
    fn unreadable_records(&self, text: &Text) -> Result<Vec<Unchecked>> {
        let (store, mut gaps) = (self.knowledge.store(), Vec::new());
        for (id, _, fault) in store.unserved_files()? {
            let (name, Some(fault)) = (format!("{id}.md"), fault) else { continue };
            let file = text.versions.read(text.to.as_deref(), &text.versions.path(&name));
            if store.record(&id)?.is_none()
                && file.ok().flatten().is_none_or(|file| self.names_changed_code(&file))
            {
                let path = self.path(&name);
                let problem =
                    format!("{path} may be about changed code, and cannot be read: {}", fault.reason);
                let gap = Unchecked::new(Cause::UnreadableRecord, DRIFTED, problem, "Correct that file.");
                gaps.push(gap.at(path, Some(fault.line)));
            }
        }
        Ok(gaps)
    }

    fn names_changed_code(&self, text: &[u8]) -> bool {
        self.changed.iter().any(|path| memchr::memmem::find(text, path.as_bytes()).is_some())
    }
}

/// The folder of the base that `path` is in, where its name tells.
fn base_around(path: &str) -> Option<&str> {
    let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    folders
        .find(|folder| [DEFAULT_FOLDER, STRAUSS_FOLDER].iter().any(|name| Path::new(folder).ends_with(name)))
}

fn list(lines: &[EventLine]) -> String {
    let describe =
        |line: &EventLine| format!("{} {} ({})", line.entry.operation, line.entry.concept_id, line.id);
    offenders(&lines.iter().map(describe).collect::<Vec<_>>())
}
