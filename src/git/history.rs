//! What each commit changed, file by file.

use std::borrow::Borrow;

use super::{Git, failure};
use crate::model::Result;
use crate::platform::parallel;

/// How many commits one git is asked about, so that each stays far within its deadline.
const COMMITS_PER_CALL: usize = 250;

/// A file as one side of a change has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileVersion {
    pub path: String,
    /// `None` for a file of the working tree that git has not stored.
    pub blob: Option<String>,
}

/// A file that was added, edited, renamed or deleted.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub before: Option<FileVersion>,
    pub after: Option<FileVersion>,
}

/// The changes of one commit, or with no `commit` those that are not committed yet.
#[derive(Debug)]
pub struct ChangeSet {
    pub commit: Option<String>,
    pub changes: Vec<FileChange>,
}

impl Git {
    /// The changes of `tip` and of the commits before it, each ahead of its parents. Merges have none.
    /// `progress` is told how many commits are read, and how many there are.
    pub fn change_sets(&self, tip: &str, progress: impl Fn(u64, u64)) -> Result<Vec<ChangeSet>> {
        let listing = self.run(&["rev-list", "--date-order", "--no-merges", tip, "--"])?;
        let listing = String::from_utf8_lossy(&listing);
        let commits: Vec<&str> = listing.lines().collect();
        in_batches(&commits, progress, |input| {
            self.raw_diff(&["diff-tree", "--stdin", "--root", "-r"], &[], input)
        })
    }

    /// For each of `commits`, how its files differ from those of the one before it in the list. The first
    /// is compared with `start`. A rename is a deletion and an addition.
    pub fn changes_along(
        &self,
        start: &str,
        commits: &[&str],
        progress: impl Fn(u64, u64),
    ) -> Result<Vec<Vec<FileChange>>> {
        let others = std::iter::once(&start).chain(commits);
        let pairs: Vec<String> =
            commits.iter().zip(others).map(|(one, other)| format!("{one} {other}")).collect();
        let options =
            ["--always", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all"];
        let args = [&["diff-tree", "--stdin"][..], &options].concat();
        let sets = in_batches(&pairs, progress, |input| match self.try_run(&args, input)? {
            output if output.succeeded() => Ok(parse(&output.stdout)),
            output => Err(failure(&args, &output)),
        })?;
        Ok(sets.into_iter().map(|set| set.changes).collect())
    }

    /// The paths that each of the last `limit` commits changed. It reads no file's content, so it is quick.
    pub fn recently_changed_paths(&self, tip: &str, limit: usize) -> Result<Vec<Vec<String>>> {
        let commits = self.run(&["rev-list", "--no-merges", &format!("--max-count={limit}"), tip, "--"])?;
        let args = ["diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames"];
        // A clone without old trees cannot say, and that only costs the order of a list.
        let sets = parse(&self.try_run(&args, &commits)?.stdout);
        let paths =
            |set: ChangeSet| set.changes.into_iter().filter_map(|change| Some(change.after?.path)).collect();
        Ok(sets.into_iter().map(paths).collect())
    }

    /// How the tracked files of the working tree differ from `commit`.
    pub fn uncommitted_changes(&self, commit: &str) -> Result<Vec<FileChange>> {
        Ok(self
            .raw_diff(&["diff-index"], &[commit, "--"], &[])?
            .pop()
            .map(|set| set.changes)
            .unwrap_or_default())
    }

    /// How the commit `to` differs from the commit `from`.
    pub fn changes_between(&self, from: &str, to: &str) -> Result<Vec<FileChange>> {
        let mut sets = self.fetching().raw_diff(&["diff-tree", "-r"], &[from, to, "--"], &[])?;
        Ok(sets.pop().map(|set| set.changes).unwrap_or_default())
    }

    /// The commits whose parents a shallow clone lacks. Each seems to add every file.
    pub fn first_commits_of_cut_history(&self) -> Vec<String> {
        let listing = std::fs::read_to_string(self.layout.common_dir.join("shallow")).unwrap_or_default();
        listing.lines().map(str::to_owned).collect()
    }

    /// Telling a rename with an edit takes the content of both files. Where this clone lacks some, only
    /// renames without an edit are told.
    fn raw_diff(&self, command: &[&str], commits: &[&str], input: &[u8]) -> Result<Vec<ChangeSet>> {
        let args = |renames| [command, &["-z", "--raw", "--no-abbrev", renames], commits].concat();
        let mut output = self.try_run(&args("-M"), input)?;
        if !output.succeeded() {
            output = self.try_run(&args("-M100%"), input)?;
        }
        if output.succeeded() { Ok(parse(&output.stdout)) } else { Err(failure(command, &output)) }
    }
}

/// Gives `diff` the lines as the input of several gits, which run side by side.
fn in_batches<L: Borrow<str> + Sync>(
    lines: &[L],
    progress: impl Fn(u64, u64),
    diff: impl Fn(&[u8]) -> Result<Vec<ChangeSet>> + Sync,
) -> Result<Vec<ChangeSet>> {
    let batches: Vec<&[L]> = lines.chunks(COMMITS_PER_CALL).collect();
    let report = |done: usize| progress(lines.len().min(done * COMMITS_PER_CALL) as u64, lines.len() as u64);
    let sets = parallel::map(&batches, |batch| diff(format!("{}\n", batch.join("\n")).as_bytes()), report);
    Ok(sets.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Reads `--raw -z`: a commit's id, then `:<modes> <blobs> <status>` and one or two paths for each file.
fn parse(output: &[u8]) -> Vec<ChangeSet> {
    let mut sets: Vec<ChangeSet> = Vec::new();
    let mut fields =
        output.split(|byte| *byte == 0).map(String::from_utf8_lossy).filter(|field| !field.is_empty());
    while let Some(field) = fields.next() {
        let [_, _, old_blob, new_blob, status] = field.split(' ').collect::<Vec<_>>()[..] else {
            sets.push(ChangeSet { commit: Some(field.into_owned()), changes: Vec::new() });
            continue;
        };
        let Some(old_path) = fields.next() else { break };
        let new_path =
            if status.starts_with('R') { fields.next().unwrap_or_default() } else { old_path.clone() };
        let version = |path: &str, blob: &str| FileVersion {
            path: path.to_owned(),
            blob: blob.contains(|digit| digit != '0').then(|| blob.to_owned()),
        };
        let change = FileChange {
            before: (status != "A").then(|| version(&old_path, old_blob)),
            after: (status != "D").then(|| version(&new_path, new_blob)),
        };
        match sets.last_mut() {
            Some(set) => set.changes.push(change),
            None => sets.push(ChangeSet { commit: None, changes: vec![change] }),
        }
    }
    sets
}
