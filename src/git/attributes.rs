//! What git does to a file between the working tree and the repository, as its attributes say.

use std::fs;
use std::iter;
use std::time::Instant;

use super::objects::Dialogue;
use super::{Git, failure, finish, process_error, split_entries};
use crate::model::Result;
use crate::model::limits::MAX_SOURCE_BYTES;

/// The attributes that convert more than line ends.
const CONVERTING: [&str; 3] = ["filter", "working-tree-encoding", "ident"];
/// For how many commits at once a `check-attr` is kept running.
const KEPT_PROCESSES: usize = 4;

/// How a file's checkout differs from its blob.
#[derive(Clone, Debug, Default)]
pub struct Conversion {
    /// The name of its filter, such as `lfs` or `git-crypt`.
    pub filter: Option<String>,
    /// It differs, or may, in more than its line ends.
    pub is_needed: bool,
}

impl Git {
    /// By the attributes of a commit, or else of the working tree. Before 2.41, git knows only the latter.
    pub fn conversion(&self, commit: Option<&str>, path: &str) -> Result<Conversion> {
        let source = self.attribute_source(commit, path)?.map(str::to_owned);
        let explain = |error| process_error("check-attr", &error, self.settings.timeout);
        let kept = self.seen().attributes.remove(&source);
        let start = || {
            let mut command = self.reading_command();
            command.envs(source.iter().map(|commit| ("GIT_ATTR_SOURCE", commit))).env("GIT_FLUSH", "1");
            command.args(["check-attr", "--stdin", "-z"]).args(CONVERTING);
            Dialogue::start(command)
        };
        let mut dialogue = kept.map_or_else(start, Ok).map_err(explain)?;
        // Each attribute is answered by the path, its name and its value.
        let fields = (dialogue.fields(path, 3 * CONVERTING.len(), Instant::now() + self.settings.timeout))
            .map_err(explain)?;
        let attributes = &mut self.seen().attributes;
        if attributes.len() >= KEPT_PROCESSES {
            attributes.clear();
        }
        attributes.insert(source, dialogue);
        let is_given = |value: &&String| !matches!(value.as_str(), "unspecified" | "unset");
        Ok(Conversion {
            filter: fields.get(2).filter(is_given).filter(|name| *name != "set").cloned(),
            is_needed: fields.iter().skip(2).step_by(3).any(|value| is_given(&value)),
        })
    }

    /// False if none of the worktree's own attribute files could give `path` a filter. This starts no process.
    pub fn may_name_filter(&self, path: &str) -> bool {
        let in_tree = attribute_files(path).map(|file| self.root().join(file));
        let mut files = in_tree.chain([self.layout.common_dir.join("info/attributes")]);
        files.any(|file| fs::read(file).is_ok_and(|text| memchr::memmem::find(&text, b"filter").is_some()))
    }

    /// Whether git's configuration has a program for this filter. Without one, files stay as they are stored.
    pub fn has_filter(&self, name: &str) -> Result<bool> {
        if self.seen().filters.is_none() {
            let pattern = r"^filter\..*\.(clean|smudge|process)$";
            let output = self.try_run(&["config", "-z", "--get-regexp", pattern], &[])?;
            let name = |entry: &str| {
                let (key, _) = entry.split_once('\n').filter(|(_, program)| !program.is_empty())?;
                Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned())
            };
            self.seen().filters = Some(split_entries(&output.stdout).filter_map(name).collect());
        }
        Ok(self.seen().filters.iter().flatten().any(|known| known == name))
    }

    /// A blob as a checkout of `commit` would write it to `path`. LFS is told to download nothing.
    pub fn converted(&self, commit: &str, path: &str, blob: &str) -> Result<Vec<u8>> {
        let mut command = self.reading_command();
        command.envs(self.attribute_source(Some(commit), path)?.map(|commit| ("GIT_ATTR_SOURCE", commit)));
        command.env("GIT_LFS_SKIP_SMUDGE", "1");
        let args = ["cat-file", "--filters", &format!("--path={path}"), blob];
        let mut output = finish(command, &args, &[], self.settings.timeout, true)?;
        // Unless a filter is `required`, git reports its failure and goes on with the stored bytes.
        if output.succeeded() && !output.stderr.lines().any(|line| line.starts_with("error: ")) {
            return Ok(output.stdout);
        }
        output.stdout.clear();
        Err(failure(&args, &output))
    }

    /// `commit`, unless it has the same attribute files on the way to `path` as the working tree.
    fn attribute_source<'a>(&self, commit: Option<&'a str>, path: &str) -> Result<Option<&'a str>> {
        let Some(commit) = commit else { return Ok(None) };
        for file in attribute_files(path) {
            let name = format!("{commit}:{file}");
            let known = self.seen().same_attributes.get(&name).copied();
            let is_same = match known {
                Some(is_same) => is_same,
                None => {
                    let committed = self.object(&name, MAX_SOURCE_BYTES)?.and_then(|object| object.bytes);
                    committed == fs::read(self.root().join(file)).ok()
                }
            };
            self.seen().same_attributes.insert(name, is_same);
            if !is_same {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }
}

fn attribute_files(path: &str) -> impl Iterator<Item = String> {
    let folders = iter::once("").chain(path.match_indices('/').map(|(slash, _)| &path[..=slash]));
    folders.map(|folder| format!("{folder}.gitattributes"))
}
