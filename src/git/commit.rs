//! Committing one folder, and reading its history.

use std::time::Duration;

use serde::Serialize;

use super::{Git, failure, finish, literal, split_entries};
use crate::model::{Code, Error, Result};

/// A commit runs the user's hooks, which may build or test.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(600);

/// A commit that was just made.
pub struct Committed {
    pub id: String,
    pub files: usize,
    /// Paths outside the folder that a hook added.
    pub foreign: Vec<String>,
}

/// One commit of a folder's history.
#[derive(Serialize)]
pub struct Commit {
    pub commit_sha: String,
    pub at: String,
    pub author: String,
    pub label: String,
}

impl Git {
    /// Refuses where a commit of some paths alone would fail, or would land in unfinished work.
    pub fn check_can_commit(&self) -> Result<()> {
        let mut unfinished = self.layout.operation_in_progress();
        if self.layout.common_dir.join("reftable").exists() {
            for (mark, name) in [("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")] {
                unfinished = unfinished.or(self.find_commit(mark)?.map(|_| name));
            }
        }
        if let Some(operation) = unfinished {
            return Err(Error::new(
                Code::GitInProgress,
                format!("a {operation} is under way in {}", self.root().display()),
                format!(
                    "Run `fieldbook sync` to mend the base's files, finish or abort the {operation}, then commit again."
                ),
            ));
        }
        Ok(())
    }

    /// Commits what is in `folder` (empty for everything), `except` some files, leaving all other staged and unstaged work
    /// as it is. `None` if nothing changed.
    pub fn commit_folder(&self, folder: &str, except: &[String], message: &str) -> Result<Option<Committed>> {
        let excluded = except.iter().map(|path| format!(":(exclude,literal){path}"));
        let pathspecs: Vec<String> = ["--".to_owned(), literal(folder)].into_iter().chain(excluded).collect();
        let on_folder = |args: &[&'static str]| {
            [args, &pathspecs.iter().map(String::as_str).collect::<Vec<_>>()].concat()
        };
        for identity in ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"] {
            if !self.try_run(&["var", identity], &[])?.succeeded() {
                return Err(Error::new(
                    Code::GitFailed,
                    "git does not know who is committing; the base is exported but not committed",
                    "Set `git config user.name` and `git config user.email`, then commit again.",
                ));
            }
        }
        self.run_long(&on_folder(&["add", "--all"]), &[])?;
        if self.try_run(&on_folder(&["diff", "--cached", "--quiet"]), &[])?.succeeded() {
            return Ok(None);
        }
        let commit = on_folder(&["commit", "--quiet", "--cleanup=whitespace", "--file=-", "--only"]);
        self.run_long(&commit, message.as_bytes())?;

        let id = self.resolve_commit("HEAD")?;
        let changed = self.run(&["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", &id])?;
        let is_ours = |path: &&str| folder.is_empty() || std::path::Path::new(path).starts_with(folder);
        let (ours, foreign): (Vec<&str>, Vec<&str>) = split_entries(&changed).partition(is_ours);
        Ok(Some(Committed { id, files: ours.len(), foreign: foreign.into_iter().map(Into::into).collect() }))
    }

    /// Takes paths out of the index, and leaves them on disk.
    pub fn untrack(&self, paths: &[String]) -> Result<()> {
        let options =
            ["rm", "-r", "--quiet", "--cached", "--force", "--ignore-unmatch", "--"].map(String::from);
        self.run(&options.into_iter().chain(paths.iter().map(|path| literal(path))).collect::<Vec<_>>())
            .map(drop)
    }

    /// Runs a git that may call hooks and filters, or ask at the terminal for a signing key.
    fn run_long(&self, args: &[&str], input: &[u8]) -> Result<()> {
        let timeout = if args[0] == "commit" { COMMIT_TIMEOUT } else { self.settings.timeout * 6 };
        let output = finish(self.command(), args, input, timeout, args[0] != "commit")?;
        if output.succeeded() { Ok(()) } else { Err(failure(args, &output)) }
    }

    /// The newest commits that changed `folder`.
    pub fn history(&self, folder: &str, limit: usize) -> Result<Vec<Commit>> {
        if self.head()?.is_none() {
            return Ok(Vec::new());
        }
        let count = format!("--max-count={}", limit.min(1 << 30));
        let format = "--format=%H%x1f%aI%x1f%an%x1f%s";
        let log = self.run(&["log", "-z", "--no-show-signature", &count, format, "--", &literal(folder)])?;
        let commit = |entry: &str| {
            let mut parts = entry.splitn(4, '\x1f').map(str::to_owned);
            Some(Commit {
                commit_sha: parts.next()?,
                at: parts.next()?,
                author: parts.next()?,
                label: parts.next()?,
            })
        };
        Ok(split_entries(&log).filter_map(commit).collect())
    }
}
