//! The commit that changed cited code.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::judge::find_in_cited_file;
use super::locate::Found;
use super::target::Target;
use super::workspace::Workspace;
use crate::git::CommitWithParents;
use crate::model::Result;
use crate::model::cited::{Cited, Drift};

/// How many of the newest commits to a file are looked at.
const MOST_COMMITS: usize = 200;

/// Through how many other files code is followed that moved before it changed.
const MOST_MOVES: usize = 4;

/// What a commit's files hold of the cited code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trace {
    Nothing,
    Changed,
    AsCited,
}

impl Workspace {
    /// The newest commit that has the code otherwise than it was cited, while its parents have it so.
    /// `None` if the code has not drifted, if the change is not committed, or if this clone cannot tell.
    pub fn changed_in(&self, cited: &Cited, drift: &Drift) -> Option<String> {
        drift.state.needs_look().then(|| self.find_change(cited, drift).ok().flatten()).flatten()
    }

    fn find_change(&self, cited: &Cited, drift: &Drift) -> Result<Option<String>> {
        let (Some(git), Some(head)) = (self.git(), self.revision()?) else { return Ok(None) };
        let mut paths = BTreeSet::from([self.contain(&cited.file_path)?]);
        paths.extend(drift.location.iter().map(|now| now.file_path.clone()));
        for _ in 0..=MOST_MOVES {
            let Some((commit, trace)) = self.last_loss(cited, &head, &paths)? else { return Ok(None) };
            if trace == Trace::Changed {
                return Ok(Some(commit));
            }
            // The code left the known files in this commit, perhaps for another. Looking through a whole
            // commit would make a partial clone download it.
            if git.is_partial() {
                return Ok(None);
            }
            let then = self.at(Some(&commit)).judge(cited);
            match then.location.filter(|_| then.state.is_fresh()) {
                Some(moved_to) => paths.insert(moved_to.file_path),
                None => return Ok(then.state.needs_look().then_some(commit)),
            };
        }
        Ok(None)
    }

    /// The newest commit in which `paths` ceased to hold the code as it was cited, and what they hold there.
    fn last_loss(
        &self,
        cited: &Cited,
        head: &str,
        paths: &BTreeSet<String>,
    ) -> Result<Option<(String, Trace)>> {
        let target = cited.marks.as_ref().and_then(|marks| Target::new(marks, cited.text.as_deref()));
        let trace_at = |commit: &str| -> Result<Trace> {
            let mut best = Trace::Nothing;
            for path in paths {
                let Some((blob, content)) = self.version(commit, path, false)? else { continue };
                best = best.max(match (&target, content.into_text()) {
                    _ if blob == cited.blob => Trace::AsCited,
                    (Some(target), Some(source)) => match find_in_cited_file(cited, target, Some(&source)) {
                        Found::Same(_) => Trace::AsCited,
                        Found::Missing => Trace::Nothing,
                        _ => Trace::Changed,
                    },
                    _ => Trace::Changed,
                });
            }
            Ok(best)
        };
        if trace_at(head)? == Trace::AsCited {
            return Ok(None);
        }
        let since = cited.ref_sha.as_deref().filter(|commit| self.has_commit(commit));
        // A branch may never have had the code as it was cited. Then the change is the merge that brought it in.
        for is_first_parent_only in [false, true] {
            let commits = self.commits_to(paths, since, head, is_first_parent_only)?;
            for CommitWithParents { id, parents } in commits.iter() {
                let (trace, before) = (trace_at(id)?, parents.iter().map(|parent| trace_at(parent)));
                let before = before.collect::<Result<Vec<_>>>()?.into_iter().min();
                if trace != Trace::AsCited && before == Some(Trace::AsCited) {
                    return Ok(Some((id.clone(), trace)));
                }
            }
        }
        Ok(None)
    }

    /// Asks git once in a call, however many citations share the files and the commit.
    fn commits_to(
        &self,
        paths: &BTreeSet<String>,
        since: Option<&str>,
        head: &str,
        is_first_parent_only: bool,
    ) -> Result<Arc<[CommitWithParents]>> {
        let key = (paths.clone(), since.map(str::to_owned), is_first_parent_only);
        if let Some(known) = self.cache.borrow().commits_to.get(&key) {
            return Ok(known.clone());
        }
        let commits = self
            .git()
            .map(|git| git.commits_to(paths, since, head, MOST_COMMITS, is_first_parent_only))
            .transpose()?;
        Ok(self
            .cache
            .borrow_mut()
            .commits_to
            .entry(key)
            .or_insert(commits.unwrap_or_default().into())
            .clone())
    }
}
