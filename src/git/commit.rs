//! Committing one folder, and reading its history.

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Git, failure, finish, literal, split_entries};
use crate::model::{Code, Error, Result};

/// A commit runs the user's hooks, which may build or test.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(600);

/// A commit that was just made.
pub struct Committed {
    pub id: String,
    /// The paths that it changed, with any that a hook added.
    pub paths: Vec<String>,
}

/// One commit of a folder's history.
#[derive(Serialize, JsonSchema)]
pub struct Commit {
    pub commit_sha: String,
    pub at: String,
    pub author: String,
    pub label: String,
}

impl Git {
    /// A variable that the hooks of our commits get. A Fieldbook that they run must not queue behind that commit.
    pub const INSIDE_COMMIT: &str = "FIELDBOOK_INSIDE_COMMIT";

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
        if self.layout.index_lock().exists() && !self.layout.is_index_locked() {
            return Err(Error::new(
                Code::Busy,
                format!("{} is over an hour old, and stops every commit", self.layout.index_lock().display()),
                "If no git is running, remove that file, then commit again.",
            ));
        }
        Ok(())
    }

    /// Of the uncommitted paths in `folder` (empty for everything), commits `taken` and not `left`. All other
    /// staged and unstaged work stays as it is. `None` if nothing changed, or the hooks undid the change.
    pub fn commit_folder(
        &self,
        folder: &str,
        taken: &[String],
        left: &[String],
        message: &str,
    ) -> Result<Option<Committed>> {
        if taken.is_empty() {
            return Ok(None);
        }
        for identity in ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"] {
            if !self.try_run(&["var", identity], &[])?.succeeded() {
                return Err(Error::new(
                    Code::GitFailed,
                    "git does not know who is committing; the base is exported but not committed",
                    "Set `git config user.name` and `git config user.email`, then commit again.",
                ));
            }
        }
        let pathspecs = self.pathspecs(folder, left)?;
        let on_selection = |args: &[&'static str]| {
            [args, &["--"], &pathspecs.iter().map(String::as_str).collect::<Vec<_>>()].concat()
        };
        let paths: String = taken.iter().flat_map(|path| [path, "\0"]).collect();
        // Gives what the index then has that `HEAD` has not.
        let stage = || {
            self.run_long(
                &["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
                paths.as_bytes(),
            )?;
            self.run(&on_selection(&["diff", "--cached", "--raw", "--no-abbrev", "--no-renames"]))
        };
        let staged = stage()?;
        if staged.is_empty() {
            return Ok(None);
        }
        let parent = self.head()?;
        let commit = on_selection(&["commit", "--quiet", "--cleanup=whitespace", "--file=-", "--only"]);
        if let Err(error) = self.run_long(&commit, message.as_bytes()) {
            return match stage() {
                Ok(now) if now.is_empty() => Ok(None),
                Ok(now) if now != staged => Err(error.with_hint(
                    "A hook changed the base's files, as a formatter does. Its changes are kept, so commit again.",
                )),
                _ => Err(error),
            };
        }
        let id = self.resolve_commit("HEAD")?;
        let changed = self.run(&["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", &id])?;
        // With `--only`, what a hook adds reaches the commit and not the index.
        if !self.try_run(&on_selection(&["diff", "--cached", "--quiet"]), &[])?.succeeded() {
            self.run_long(&on_selection(&["reset", "--quiet"]), &[])?;
        }
        // Git looks for a change before it runs the hooks, and so commits even if they undo it.
        if let Some(parent) = parent.filter(|_| changed.is_empty())
            && self.find_commit(&format!("{id}^"))?.as_ref() == Some(&parent)
        {
            self.run_long(
                &["update-ref", "-m", "fieldbook: drop an empty commit", "HEAD", &parent, &id],
                &[],
            )?;
            return Ok(None);
        }
        Ok(Some(Committed { id, paths: split_entries(&changed).map(Into::into).collect() }))
    }

    /// The folder, less what is left. `commit --only` takes no untracked file, so those need no mention, and
    /// the command line stays short however many files are taken or left.
    fn pathspecs(&self, folder: &str, left: &[String]) -> Result<Vec<String>> {
        let mut pathspecs = vec![literal(folder)];
        if !left.is_empty() {
            let listing =
                self.run(&["ls-files", "-z", "--others", "--exclude-standard", "--", &literal(folder)])?;
            let staged =
                self.run(&["diff", "--cached", "-z", "--name-only", "--no-renames", "--", &literal(folder)])?;
            let mut untracked: BTreeSet<&str> = split_entries(&listing).collect();
            for path in split_entries(&staged) {
                untracked.remove(path);
            }
            let known = left.iter().filter(|path| !untracked.contains(path.as_str()));
            pathspecs.extend(known.map(|path| format!(":(exclude,literal){path}")));
        }
        Ok(pathspecs)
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
        let mut command = self.command();
        // Our files read the same with either line end, so git's converting them loses nothing.
        command.args(["-c", "core.safecrlf=false"]).env(Self::INSIDE_COMMIT, "1");
        let output = finish(command, args, input, timeout, args[0] != "commit")?;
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
