//! Questions about revisions, trees and the index. None of them changes anything.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Head;
use super::{Git, failure, literal, split_entries};
use crate::model::{Code, Error, Result};

#[derive(Debug)]
pub struct CommitWithParents {
    pub id: String,
    /// Empty for a first commit, and where a shallow clone's history ends.
    pub parents: Vec<String>,
}

impl Git {
    /// The commit that is checked out; `None` before the first commit.
    pub fn head(&self) -> Result<Option<String>> {
        match self.layout.head() {
            Head::Commit(id) => Ok(Some(id)),
            Head::Unborn => Ok(None),
            Head::AskGit => self.find_commit("HEAD"),
        }
    }

    /// The full id of the commit that `revision` names, if this clone has it.
    pub fn find_commit(&self, revision: &str) -> Result<Option<String>> {
        Ok(self.object(&format!("{revision}^{{commit}}"), 0)?.map(|commit| commit.id))
    }

    /// As [`Git::find_commit`], where an unknown revision is the caller's mistake.
    pub fn resolve_commit(&self, revision: &str) -> Result<String> {
        self.find_commit(revision)?.ok_or_else(|| {
            Error::new(
                Code::UnknownRevision,
                format!("git knows no commit {revision:?} in {}", self.root().display()),
                "Give a commit, branch or tag that `git log` shows, or fetch it first.",
            )
        })
    }

    /// Whether `ancestor` is `descendant` or comes before it. Both are full commit ids.
    pub fn is_ancestor(&self, ancestor: &str, descendant: &str) -> Result<bool> {
        let args = ["merge-base", "--is-ancestor", "--end-of-options", ancestor, descendant];
        Ok(self.try_run(&args, &[])?.succeeded())
    }

    /// The newest `most` commits up to `tip` that change any of `paths`, without those that `since` has.
    /// Each comes before its parents. Both revisions are full commit ids.
    pub fn commits_to(
        &self,
        paths: &BTreeSet<String>,
        since: Option<&str>,
        tip: &str,
        most: usize,
        is_first_parent_only: bool,
    ) -> Result<Vec<CommitWithParents>> {
        let (most, since) = (format!("--max-count={most}"), since.map(|commit| format!("^{commit}")));
        // On stdin, since a command line on Windows holds only a few hundred paths.
        let paths: String = paths.iter().map(|path| literal(path) + "\n").collect();
        let mut args = vec!["rev-list", "--date-order", "--parents", &most, "--stdin"];
        args.extend(is_first_parent_only.then_some("--first-parent"));
        args.extend(["--end-of-options", tip]);
        args.extend(since.as_deref().into_iter().chain(["--"]));
        let output = self.try_run(&args, format!("--\n{paths}").as_bytes())?;
        if !output.succeeded() {
            return Err(failure(&args, &output));
        }
        let commit = |line: &str| {
            let mut ids = line.split(' ').map(str::to_owned);
            let parents = if is_first_parent_only { 1 } else { usize::MAX };
            Some(CommitWithParents { id: ids.next()?, parents: ids.take(parents).collect() })
        };
        Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(commit).collect())
    }

    /// The lowest id among the commits that have no parent.
    pub fn root_commit(&self) -> Result<Option<String>> {
        let Some(head) = self.head()? else { return Ok(None) };
        let roots = self.run(&["rev-list", "--max-parents=0", &head])?;
        Ok(String::from_utf8_lossy(&roots).lines().min().map(str::to_owned))
    }

    /// The regular files of a commit under `folder` (empty for all), each with its blob id.
    pub fn tree(&self, commit: &str, folder: &str) -> Result<BTreeMap<String, String>> {
        let listing =
            self.fetching().run(&["ls-tree", "-r", "-z", "--end-of-options", commit, &literal(folder)])?;
        let file = |entry: &str| {
            let (about, path) = entry.split_once('\t')?;
            let id = about.rsplit(' ').next().filter(|_| about.starts_with("100"))?;
            Some((path.to_owned(), id.to_owned()))
        };
        Ok(split_entries(&listing).filter_map(file).collect())
    }

    /// Tracked files, and untracked ones that are not ignored, sorted. A tracked one may be deleted.
    pub fn files(&self) -> Result<Vec<String>> {
        let listing = self.run(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        let mut files: Vec<String> =
            split_entries(&listing).filter(|path| !path.ends_with('/')).map(str::to_owned).collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// The files that git neither tracks nor ignores.
    pub fn untracked_files(&self) -> Result<Vec<String>> {
        let listing = self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        Ok(split_entries(&listing).map(str::to_owned).collect())
    }

    /// The tracked files that a sparse checkout keeps off the disk. In any other, git is not started.
    pub fn files_left_out(&self) -> Result<BTreeSet<String>> {
        if !self.layout.git_dir.join("info/sparse-checkout").exists() {
            return Ok(BTreeSet::new());
        }
        let listing = self.run(&["ls-files", "-z", "-t"])?;
        Ok(split_entries(&listing).filter_map(|entry| entry.strip_prefix("S ")).map(str::to_owned).collect())
    }

    /// Whether a sparse checkout leaves out this file, or files of this folder.
    pub fn leaves_out(&self, path: &str) -> Result<bool> {
        if self.seen().left_out.is_none() {
            let files = self.files_left_out()?;
            self.seen().left_out = Some(files);
        }
        let folder = format!("{path}/");
        Ok(self.seen().left_out.as_ref().is_some_and(|files| {
            files.contains(path)
                || files.range(folder.clone()..).next().is_some_and(|file| file.starts_with(&folder))
        }))
    }

    /// The paths that two commits store differently. A submodule is one path.
    pub fn paths_between(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let args = [
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--ignore-submodules=none",
            "--end-of-options",
            from,
            to,
            "--",
        ];
        Ok(split_entries(&self.run(&args)?).map(str::to_owned).collect())
    }

    /// The paths on disk that may differ from `commit`, with those that are untracked and not ignored.
    pub fn paths_touched(&self, commit: &str) -> Result<Vec<String>> {
        let args =
            ["diff-index", "-z", "--name-only", "--ignore-submodules=none", "--end-of-options", commit, "--"];
        let listing =
            [self.run(&args)?, self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?].concat();
        Ok(split_entries(&listing).map(str::to_owned).collect())
    }

    /// The tracked files at or under `path`, in any letter case.
    pub fn tracked_under(&self, path: &str) -> Result<Vec<String>> {
        let listing = self.run(&["ls-files", "-z", "--", &format!(":(literal,icase){path}")])?;
        Ok(split_entries(&listing).map(str::to_owned).collect())
    }

    /// Whether git ignores `path`. A tracked file is never ignored.
    pub fn is_ignored(&self, path: &str) -> Result<bool> {
        Ok(!self.ignored_among(&[path])?.is_empty())
    }

    /// Those of `paths` that git ignores. They need not exist.
    pub fn ignored_among(&self, paths: &[&str]) -> Result<Vec<String>> {
        let input: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let args = ["check-ignore", "--stdin", "-z"];
        let output = self.try_run(&args, input.as_bytes())?;
        match output.status {
            Some(0 | 1) => Ok(split_entries(&output.stdout)
                .map(|path| path.trim_start_matches("./").to_owned())
                .collect()),
            _ => Err(failure(&args, &output)),
        }
    }

    /// The files under `folder` that differ from `HEAD`, or are untracked and not ignored.
    pub fn uncommitted_under(&self, folder: &str) -> Result<Vec<String>> {
        let args =
            ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", &literal(folder)];
        Ok(split_entries(&self.run(&args)?).filter_map(|entry| entry.get(3..)).map(str::to_owned).collect())
    }

    /// A value of git's configuration, from any level.
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        let output = self.try_run(&["config", "--get", key], &[])?;
        let value = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        Ok(Some(value).filter(|value| !value.is_empty()))
    }
}
