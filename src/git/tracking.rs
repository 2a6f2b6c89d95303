//! Questions about what git holds of a folder, and what it would take into a commit.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use super::{Git, Layout, failure, literal, split_entries};
use crate::model::Result;

/// A file in the index.
pub struct IndexEntry {
    pub path: String,
    /// A sparse checkout or `git update-index --skip-worktree` has git look away from it.
    pub is_skipped: bool,
    pub is_assumed_unchanged: bool,
}

impl Layout {
    pub fn sparse_rules_path(&self) -> PathBuf {
        self.git_dir.join("info/sparse-checkout")
    }

    /// False only if no file is marked skip-worktree, for which version 2 of the index has no room.
    pub fn may_skip_files(&self) -> bool {
        let mut header = [0; 8];
        let read = File::open(self.git_dir.join("index")).and_then(|mut index| index.read_exact(&mut header));
        read.is_ok() && (header != *b"DIRC\0\0\0\x02" || self.sparse_rules_path().exists())
    }
}

impl Git {
    pub fn index_entries_under(&self, folder: &str) -> Result<Vec<IndexEntry>> {
        let listing = self.run(&["ls-files", "-z", "-v", "--", &literal(folder)])?;
        let entry = |line: &str| {
            let (tag, path) = line.split_once(' ')?;
            Some(IndexEntry {
                path: path.to_owned(),
                is_skipped: tag.eq_ignore_ascii_case("s"),
                is_assumed_unchanged: tag.starts_with(char::is_lowercase),
            })
        };
        Ok(split_entries(&listing).filter_map(entry).collect())
    }

    /// Those of `paths` at which `HEAD` has a file, a folder or a submodule. None may lie inside another.
    pub fn committed_among(&self, paths: &[String]) -> Result<Vec<String>> {
        let Some(head) = self.head()?.filter(|_| !paths.is_empty()) else { return Ok(Vec::new()) };
        let mut args = ["ls-tree", "-z", "--name-only", &head, "--"].map(String::from).to_vec();
        args.extend(paths.iter().map(|path| literal(path)));
        Ok(split_entries(&self.run(&args)?).map(str::to_owned).collect())
    }

    /// Those of `paths` that an ignore rule matches, whether or not they are tracked.
    pub fn matching_ignore_rules(&self, paths: &[String]) -> Result<Vec<String>> {
        let input: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let args = ["check-ignore", "--no-index", "--stdin", "-z"];
        let output = self.try_run(&args, input.as_bytes())?;
        if !matches!(output.status, Some(0 | 1)) {
            return Err(failure(&args, &output));
        }
        Ok(split_entries(&output.stdout).map(|path| path.trim_start_matches("./").to_owned()).collect())
    }

    /// Those of `paths` that lie outside a sparse checkout. A git before 2.41 cannot tell, and names none.
    pub fn outside_sparse_rules(&self, paths: &[String]) -> Result<Vec<String>> {
        let is_on = ["config", "--type=bool", "--get", "core.sparseCheckout"];
        if !self.layout.sparse_rules_path().exists()
            || !self.try_run(&is_on, &[])?.stdout.starts_with(b"true")
        {
            return Ok(Vec::new());
        }
        let input: String = paths.iter().map(|path| format!("{path}\0")).collect();
        let output = self.try_run(&["sparse-checkout", "check-rules", "-z"], input.as_bytes())?;
        let is_outside = |path: &&String| !split_entries(&output.stdout).any(|inside| inside == *path);
        Ok(paths.iter().filter(|_| output.succeeded()).filter(is_outside).cloned().collect())
    }

    /// The files outside the worktree on which settings, ignore rules and sparse rules depend. They need not exist.
    pub fn rule_files(&self) -> Result<Vec<PathBuf>> {
        let Layout { git_dir, common_dir, .. } = &self.layout;
        let mut files = vec![
            common_dir.join("info/exclude"),
            self.layout.config_path(),
            git_dir.join("config.worktree"),
            self.layout.sparse_rules_path(),
        ];
        let settings = self.run(&["config", "--list", "--show-origin", "--name-only", "-z"])?;
        let origins = split_entries(&settings).filter_map(|entry| entry.strip_prefix("file:"));
        files.extend(origins.map(|file| self.root().join(file)));
        let excludes =
            ["config", "--type=path", "--default=~/.config/git/ignore", "--get", "core.excludesFile"];
        let excludes = self.try_run(&excludes, &[])?;
        files.extend(String::from_utf8_lossy(&excludes.stdout).lines().map(|file| self.root().join(file)));
        files.sort();
        files.dedup();
        Ok(files)
    }
}
