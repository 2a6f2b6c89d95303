//! What git's own files say about a repository. Reading them costs far less than starting git.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::model::{Code, Error, Result};
use crate::platform::links::RealPath;

const INDEX_PIECE_BYTES: usize = 64 << 10;

/// No checkout takes this long. An older lock was left by a crash, or is that of a commit that waits for
/// its message, and neither changes a file.
const LONGEST_CHECKOUT: Duration = Duration::from_secs(3_600);

/// Where one worktree and its repository are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub root: PathBuf,
    /// This worktree's own files: `HEAD`, the index.
    pub git_dir: PathBuf,
    /// What all worktrees share: objects, branches, configuration.
    pub common_dir: PathBuf,
}

/// What `HEAD` is, as far as plain files tell.
pub enum Head {
    Commit(String),
    Unborn,
    /// The references are kept in a form that only git reads.
    AskGit,
}

impl Layout {
    /// The worktree that holds `dir`, which must be canonical.
    pub fn discover(dir: &Path) -> Result<Option<Self>> {
        dir.ancestors().find_map(|root| Self::at(root).transpose()).transpose()
    }

    /// The worktree whose root is exactly `root`. A broken `.git` is an error, so that nothing
    /// falls through to a repository further out.
    pub fn at(root: &Path) -> Result<Option<Self>> {
        let dot_git = root.join(".git");
        if dot_git.symlink_metadata().is_err() {
            return Ok(None);
        }
        let pointed = |file: &Path, prefix: &str, from: &Path| {
            let text = fs::read_to_string(file).ok()?;
            from.join(text.strip_prefix(prefix)?.trim()).real_path().ok()
        };
        let git_dir =
            if dot_git.is_dir() { Some(dot_git.clone()) } else { pointed(&dot_git, "gitdir:", root) };
        let layout = git_dir.map(|git_dir| {
            let common_dir = pointed(&git_dir.join("commondir"), "", &git_dir).unwrap_or(git_dir.clone());
            Self { root: root.to_owned(), git_dir, common_dir }
        });
        let is_whole = |layout: &Self| {
            layout.git_dir.join("HEAD").is_file() && layout.common_dir.join("objects").is_dir()
        };
        layout.filter(is_whole).map(Some).ok_or_else(|| {
            Error::new(
                Code::NoRepository,
                format!("{} is not a working git repository", dot_git.display()),
                "Repair it (`git worktree repair` mends a moved worktree), or remove it and run `git init`.",
            )
        })
    }

    pub fn head(&self) -> Head {
        let is_id = |text: &str| matches!(text.len(), 40 | 64) && text.bytes().all(|b| b.is_ascii_hexdigit());
        let commit = |text: &str| if is_id(text) { Head::Commit(text.to_owned()) } else { Head::AskGit };
        let Ok(head) = fs::read_to_string(self.git_dir.join("HEAD")) else { return Head::AskGit };
        let Some(branch) = head.trim().strip_prefix("ref: ") else { return commit(head.trim()) };
        if !branch.starts_with("refs/heads/") || self.common_dir.join("reftable").exists() {
            return Head::AskGit;
        }
        if let Ok(loose) = fs::read_to_string(self.common_dir.join(branch)) {
            return commit(loose.trim());
        }
        let packed = fs::read(self.common_dir.join("packed-refs")).unwrap_or_default();
        let packed = String::from_utf8_lossy(&packed);
        let id = packed.lines().find_map(|line| line.strip_suffix(branch)?.strip_suffix(' '));
        id.map_or(Head::Unborn, commit)
    }

    /// The commit that is checked out, where plain files name it.
    pub fn head_commit(&self) -> Option<String> {
        if let Head::Commit(id) = self.head() { Some(id) } else { None }
    }

    pub fn config_path(&self) -> PathBuf {
        self.common_dir.join("config")
    }

    /// The last value of `key` under `[section]` in the repository's own configuration.
    pub fn config(&self, section: &str, key: &str) -> Option<String> {
        let text = fs::read(self.config_path()).ok()?;
        let (mut inside, mut found) = (false, None);
        for line in String::from_utf8_lossy(&text).lines().map(str::trim) {
            if let Some(header) = line.strip_prefix('[') {
                inside = header.split(']').next().is_some_and(|name| name.eq_ignore_ascii_case(section));
            } else if let Some((name, value)) = line.split_once('=')
                && inside
                && name.trim().eq_ignore_ascii_case(key)
            {
                found = Some(value.trim().trim_matches('"').to_owned());
            }
        }
        found
    }

    /// The origin as `host/path`, without scheme, credentials, port or `.git`.
    pub fn origin(&self) -> Option<String> {
        self.config("remote \"origin\"", "url").map(|url| normalise_remote(&url))
    }

    /// Whether git is in the middle of changing the index or the files.
    pub fn is_index_locked(&self) -> bool {
        self.index_lock_age().is_some_and(|age| age < LONGEST_CHECKOUT)
    }

    pub fn index_lock(&self) -> PathBuf {
        self.git_dir.join("index.lock")
    }

    /// How long ago the index's lock last changed, if there is one.
    pub fn index_lock_age(&self) -> Option<Duration> {
        let changed = self.index_lock().metadata().and_then(|about| about.modified()).ok()?;
        Some(changed.elapsed().unwrap_or_default())
    }

    /// The name of the unfinished operation, if there is one.
    pub fn operation_in_progress(&self) -> Option<&'static str> {
        const MARKS: [(&str, &str); 5] = [
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("MERGE_HEAD", "merge"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
        ];
        MARKS.iter().find(|(mark, _)| self.git_dir.join(mark).exists()).map(|(_, name)| *name)
    }

    /// Whether `git worktree add` has given the repository a further worktree.
    pub fn has_linked_worktrees(&self) -> bool {
        self.common_dir.join("worktrees").is_dir()
    }

    /// False only if the index certainly has no path with `.local` in it.
    pub fn index_may_name_dot_local(&self) -> bool {
        let is_split = || {
            let mut files = fs::read_dir(&self.git_dir).into_iter().flatten().flatten();
            files.any(|file| file.file_name().as_encoded_bytes().starts_with(b"sharedindex."))
        };
        match fs::File::open(self.git_dir.join("index")).and_then(may_name_dot_local) {
            Ok(may) => may || is_split(),
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        }
    }
}

/// Reads an index piece by piece, since it grows with the base.
fn may_name_dot_local(mut index: impl Read) -> io::Result<bool> {
    const NAME: &[u8] = b".local";
    let mut piece = Vec::with_capacity(INDEX_PIECE_BYTES + NAME.len());
    let mut read_on = |piece: &mut Vec<u8>| (&mut index).take(INDEX_PIECE_BYTES as u64).read_to_end(piece);
    read_on(&mut piece)?;
    // Later versions leave out what a name shares with the one before.
    if !piece.starts_with(b"DIRC\0\0\0\x02") && !piece.starts_with(b"DIRC\0\0\0\x03") {
        return Ok(true);
    }
    loop {
        let names_it =
            |dot: usize| piece.get(dot..dot + NAME.len()).is_some_and(|name| name.eq_ignore_ascii_case(NAME));
        if memchr::memchr_iter(b'.', &piece).any(names_it) {
            return Ok(true);
        }
        piece.drain(..piece.len() - NAME.len());
        if read_on(&mut piece)? == 0 {
            return Ok(false);
        }
    }
}

fn normalise_remote(url: &str) -> String {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        // One letter before the colon is a drive.
        None => {
            url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/')).unwrap_or(("", url))
        }
    };
    let host = authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    let path = path.split(['?', '#']).next().unwrap_or_default().trim_matches('/');
    format!("{}/{}", host.to_lowercase(), path.strip_suffix(".git").unwrap_or(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_an_index_wherever_a_piece_ends() {
        let index = |before: usize, name: &str| {
            [b"DIRC\0\0\0\x02".as_slice(), &vec![b'.'; before], name.as_bytes()].concat()
        };
        for before in [0, 2 * INDEX_PIECE_BYTES].into_iter().chain(INDEX_PIECE_BYTES - 16..INDEX_PIECE_BYTES)
        {
            assert!(may_name_dot_local(&*index(before, ".LOCAL")).unwrap(), "{before}");
            assert!(!may_name_dot_local(&*index(before, ".loca")).unwrap(), "{before}");
        }
        assert!(may_name_dot_local(b"DIRC\0\0\0\x04".as_slice()).unwrap());
    }

    #[test]
    fn every_spelling_of_a_remote_gives_one_key_without_credentials() {
        for url in [
            "https://user:secret@Example.com/team/app.git",
            "git@example.com:team/app.git",
            "ssh://git@example.com:2222/team/app/",
            "https://example.com/team/app?token=secret",
        ] {
            assert_eq!(normalise_remote(url), "example.com/team/app", "{url}");
        }
        assert_eq!(normalise_remote("file:///srv/app.git"), normalise_remote("/srv/app"));
        assert_eq!(normalise_remote("file:///C:/srv/app.git"), normalise_remote("C:/srv/app"));
    }
}
