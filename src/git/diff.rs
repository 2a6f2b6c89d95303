//! What differs between two commits, or between a commit and the working tree.

use std::collections::BTreeMap;

use super::{Git, literal, split_entries};
use crate::model::{Code, Error, Result};

/// A file that may differ between two trees, with the name of its blob in each that is a commit and has it.
#[derive(Default)]
pub struct Blobs {
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Unlike `git diff`, these two never take the index's lock.
fn diff_verb(to: Option<&str>) -> &'static str {
    if to.is_some() { "diff-tree" } else { "diff-index" }
}

impl Git {
    /// The paths that differ between the commit `from` and the commit `to`, or else the working tree
    /// with its untracked files and those that were merely touched. A renamed file is there under both names.
    pub fn paths_changed(&self, from: &str, to: Option<&str>) -> Result<Vec<String>> {
        // Without the option, `ignore = all` in `.gitmodules` would hide that a submodule changed.
        let submodules = "--ignore-submodules=untracked";
        let mut args = vec![diff_verb(to), "-r", "-z", "--name-only", submodules, "--end-of-options", from];
        args.extend(to.into_iter().chain(["--"]));
        let mut listing = self.fetching().run(&args)?;
        if to.is_none() {
            listing.extend(self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        }
        let mut paths: Vec<String> = split_entries(&listing).map(str::to_owned).collect();
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    /// As [`Git::paths_changed`], for one folder (empty for all). Of the working tree this also gives what
    /// git does not look at: ignored files, and those marked `skip-worktree` or `assume-unchanged`.
    /// `from` is `None` before the first commit.
    pub fn blobs_changed(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        folder: &str,
    ) -> Result<BTreeMap<String, Blobs>> {
        let (mut changed, folder) = (BTreeMap::new(), literal(folder));
        if let Some(from) = from {
            let mut args = vec![diff_verb(to), "-r", "-z", "--raw", "--no-abbrev", "--end-of-options", from];
            args.extend(to.into_iter().chain(["--", &folder]));
            let listing = self.fetching().run(&args)?;
            let mut entries = listing.split(|byte| *byte == 0).map(str::from_utf8);
            while let (Some(about), Some(path)) = (entries.next(), entries.next()) {
                let (Ok(about), Ok(path)) = (about, path) else { continue };
                let about: Vec<&str> = about.trim_start_matches(':').split(' ').collect();
                let [old_mode, new_mode, old, new, ..] = about[..] else { continue };
                let blob = |mode: &str, id: &str| mode.starts_with("100").then(|| id.to_owned());
                let after = to.and_then(|_| blob(new_mode, new));
                changed.insert(path.to_owned(), Blobs { before: blob(old_mode, old), after });
            }
        }
        if to.is_none() {
            let listing = self.run(&["ls-files", "-z", "-v", "--cached", "--others", "--", &folder])?;
            let is_compared = |entry: &&[u8]| from.is_some() && entry.starts_with(b"H ");
            let rest = listing.split(|byte| *byte == 0).filter(|entry| !is_compared(entry));
            for (tag, path) in rest.filter_map(|entry| str::from_utf8(entry).ok()?.split_once(' ')) {
                let before = from.filter(|_| tag != "?").map(|from| format!("{from}:{path}"));
                changed.entry(path.to_owned()).or_insert(Blobs { before, after: None });
            }
        }
        Ok(changed)
    }

    /// For each of `paths`, which are in `folder`, the newest commit up to `tip` that changed it.
    pub fn last_changes(
        &self,
        tip: &str,
        folder: &str,
        paths: &[String],
    ) -> Result<BTreeMap<String, String>> {
        /// Git matches every path against every pathspec, so past this many the folder is cheaper.
        const MOST_PATHSPECS: usize = 64;
        let options = ["log", "-z", "-c", "--root", "--name-only", "--format=%x01%H"];
        let against_settings = ["--no-renames", "--no-follow", "--no-show-signature", "--no-color"];
        let mut args: Vec<String> =
            options.into_iter().chain(against_settings).chain([tip, "--"]).map(String::from).collect();
        match paths.len() {
            0 => return Ok(BTreeMap::new()),
            1..=MOST_PATHSPECS => args.extend(paths.iter().map(|path| literal(path))),
            _ => args.push(literal(folder)),
        }
        let (mut last, mut commit) = (BTreeMap::new(), "");
        let log = self.fetching().run(&args)?;
        for entry in split_entries(&log).flat_map(str::lines).filter(|entry| !entry.is_empty()) {
            match entry.strip_prefix('\x01') {
                Some(id) => commit = id,
                None => _ = last.entry(entry.to_owned()).or_insert_with(|| commit.to_owned()),
            }
        }
        Ok(last)
    }

    /// The commits after `from` and up to `to` that `git revert` made, each after its first parent.
    pub fn reverts(&self, from: &str, to: &str) -> Result<Vec<(String, String)>> {
        let range = format!("{from}..{to}");
        let listing = self.run(&["rev-list", "--parents", "--grep=^This reverts commit ", &range, "--"])?;
        let with_parent = |line: &str| {
            let mut ids = line.split(' ').map(str::to_owned);
            ids.next().and_then(|commit| Some((ids.next()?, commit)))
        };
        Ok(String::from_utf8_lossy(&listing).lines().filter_map(with_parent).collect())
    }

    /// Whether this clone lacks the history before some commits.
    pub fn has_cut_history(&self) -> bool {
        self.layout.common_dir.join("shallow").exists()
    }

    /// The commit at which two others, given by their full ids, parted.
    pub fn merge_base(&self, one: &str, other: &str) -> Result<String> {
        let output = self.try_run(&["merge-base", "--end-of-options", one, other], &[])?;
        let id = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        if !output.succeeded() || id.is_empty() {
            return Err(Error::new(
                Code::NoMergeBase,
                format!("{one:.12} and {other:.12} have no merge base in this clone"),
                "In a shallow clone, run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`.",
            ));
        }
        Ok(id)
    }
}
