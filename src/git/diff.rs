//! What differs between two commits, or between a commit and the working tree.

use super::{Git, split_entries};
use crate::model::Result;

impl Git {
    /// The untracked files that are not ignored, and the tracked ones that may differ from `commit`.
    pub fn paths_changed_since(&self, commit: &str) -> Result<Vec<String>> {
        let mut listing = self.run(&["diff-index", "-z", "--name-only", "--end-of-options", commit, "--"])?;
        listing.extend(self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        Ok(split_entries(&listing).map(str::to_owned).collect())
    }
}
