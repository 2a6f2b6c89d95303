//! What differs between two commits, or between a commit and the working tree.

use super::{Git, split_entries};
use crate::model::{Code, Error, Result};

impl Git {
    /// The paths that differ between the commit `from` and the commit `to`, or else the working tree
    /// with its untracked files and those that were merely touched. A renamed file is there under both names.
    pub fn paths_changed(&self, from: &str, to: Option<&str>) -> Result<Vec<String>> {
        // Unlike `git diff`, these two never take the index's lock.
        let verb = if to.is_some() { "diff-tree" } else { "diff-index" };
        let mut args = vec![verb, "-r", "-z", "--name-only", "--end-of-options", from];
        args.extend(to.into_iter().chain(["--"]));
        let mut listing = self.run(&args)?;
        if to.is_none() {
            listing.extend(self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        }
        let mut paths: Vec<String> = split_entries(&listing).map(str::to_owned).collect();
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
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
