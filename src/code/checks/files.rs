//! The files that checks count: those that git tracks or would, without links and without any base's own.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::code::content::{Content, refuse_placeholder};
use crate::code::disk::SETTLING_TIME;
use crate::code::source::Source;
use crate::code::text::{is_binary, with_lf};
use crate::code::walk::MAX_WALKED_FILES;
use crate::code::workspace::Workspace;
use crate::model::check::Check;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::paths::PathPattern;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::no_follow;
use crate::platform::stamp::{self, Stamp};

/// A commit's file is read whole to see whether it is binary, up to this size.
const MAX_SNIFFED_BYTES: u64 = 64 << 20;

/// A file is known by its position among the sorted paths.
pub struct Files {
    paths: Arc<[String]>,
    /// Each file's blob id, where a commit stands in for the working tree.
    blobs: Option<Vec<String>>,
    presence: Vec<Option<Presence>>,
    by_pattern: HashMap<String, Vec<usize>>,
    is_real_folder: HashMap<String, bool>,
}

#[derive(Clone, Copy)]
enum Presence {
    /// It was deleted, or is no regular file.
    Absent,
    /// With what tells this version of it from any other, if anything does.
    Present(Option<u64>),
}

impl Files {
    pub fn list(workspace: &Workspace) -> Result<Self> {
        let (paths, blobs): (Arc<[String]>, _) = match workspace.git().zip(workspace.pinned()) {
            Some((git, commit)) => {
                let tree = git.tree(commit, "")?.into_iter().filter(|(path, _)| !workspace.is_private(path));
                let (paths, blobs): (Vec<_>, _) = tree.unzip();
                (paths.into(), Some(blobs))
            }
            None => (workspace.files()?, None),
        };
        if workspace.git().is_none() && paths.len() >= MAX_WALKED_FILES {
            let fact = format!("outside git, checks list at most {MAX_WALKED_FILES} files");
            return Err(Error::new(Code::LimitExceeded, fact, "Put the project in a git repository."));
        }
        let (presence, by_pattern, is_real_folder) =
            (vec![None; paths.len()], HashMap::new(), HashMap::new());
        Ok(Self { paths, blobs, presence, by_pattern, is_real_folder })
    }

    pub fn total(&self) -> usize {
        self.paths.len()
    }

    pub fn path(&self, file: usize) -> &str {
        &self.paths[file]
    }

    /// `None` if the file could change again without a sign.
    pub fn version(&self, file: usize) -> Option<u64> {
        if let Some(Presence::Present(version)) = self.presence[file] { version } else { None }
    }

    /// The files that a check counts, in order.
    pub fn covered_by(&mut self, workspace: &Workspace, check: &Check) -> Result<Vec<usize>> {
        let (mut files, excepted) = (self.matching(&check.paths)?, self.matching(&check.except)?);
        files.retain(|file| excepted.binary_search(file).is_err() && self.is_present(workspace, *file));
        Ok(files)
    }

    fn matching(&mut self, patterns: &[String]) -> Result<Vec<usize>> {
        let mut files = Vec::new();
        for typed in patterns {
            if !self.by_pattern.contains_key(typed) {
                let found = PathPattern::new(typed)?.positions(&self.paths).collect();
                self.by_pattern.insert(typed.clone(), found);
            }
            files.extend(&self.by_pattern[typed]);
        }
        files.sort();
        files.dedup();
        Ok(files)
    }

    fn is_present(&mut self, workspace: &Workspace, file: usize) -> bool {
        let presence = self.presence[file].unwrap_or_else(|| self.look_at(workspace, file));
        self.presence[file] = Some(presence);
        matches!(presence, Presence::Present(_))
    }

    /// A file that cannot be looked at counts as present, so that reading it reports the cause.
    fn look_at(&mut self, workspace: &Workspace, file: usize) -> Presence {
        let paths = self.paths.clone();
        let path = &paths[file];
        if let Some(blobs) = &self.blobs {
            return Presence::Present(Some(xxh3_64(format!("{} {path}", blobs[file]).as_bytes())));
        }
        match workspace.root().join(path).symlink_metadata() {
            Ok(about) if about.is_file() && self.has_no_linked_folder(workspace, path) => {
                let is_settled = Stamp::of(&about).is_older_than(SETTLING_TIME);
                Presence::Present(is_settled.then(|| stamp::signature(path, &about).cast_unsigned()))
            }
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => Presence::Present(None),
            Err(_) if is_outside_sparse_checkout(workspace, path) => Presence::Present(None),
            _ => Presence::Absent,
        }
    }

    /// Git still lists the files of a folder that a link has replaced.
    fn has_no_linked_folder(&mut self, workspace: &Workspace, path: &str) -> bool {
        let Some((folder, _)) = path.rsplit_once('/') else { return true };
        if let Some(known) = self.is_real_folder.get(folder) {
            return *known;
        }
        let is_real = workspace.root().join(folder).symlink_metadata().is_ok_and(|about| about.is_dir())
            && self.has_no_linked_folder(workspace, folder);
        self.is_real_folder.insert(folder.to_owned(), is_real);
        is_real
    }

    /// `None` for a binary file, which has no lines. Nothing is kept, so memory does not grow with the project.
    pub fn read(&self, workspace: &Workspace, file: usize) -> Result<Option<Arc<Source>>> {
        let path = self.path(file);
        let content = match workspace.pinned() {
            Some(commit) => self.read_at(workspace, commit, file)?,
            None => read_from_disk(workspace, path)?,
        };
        refuse_placeholder(path, &content)?;
        if workspace.git().is_some_and(|git| workspace.is_pinned() || git.may_name_filter(path)) {
            workspace.require_filter(path)?;
        }
        match content {
            Content::Opaque(cause) if cause != Content::BINARY_CAUSE => {
                Err(Error::new(Code::Unreadable, format!("{path} is {cause}"), "Name it under `except`."))
            }
            content => Ok(content.into_text()),
        }
    }

    fn read_at(&self, workspace: &Workspace, commit: &str, file: usize) -> Result<Content> {
        let path = self.path(file);
        let stored = workspace.stored(commit, path)?;
        let version = stored.map(|stored| workspace.check_out(&stored, path, true)).transpose()?.flatten();
        Ok(match (version, workspace.git().zip(self.blobs.as_ref())) {
            (Some((_, Content::Opaque(cause))), Some((git, blobs))) if cause != Content::BINARY_CAUSE => {
                let bytes = git.blob(&blobs[file], MAX_SNIFFED_BYTES)?.unwrap_or_default();
                if bytes.len() as u64 > MAX_SOURCE_BYTES { too_large(&bytes) } else { Content::Opaque(cause) }
            }
            (version, _) => version.map_or(Content::Opaque("not in this clone"), |(_, content)| content),
        })
    }
}

fn too_large(start: &[u8]) -> Content {
    let is_utf16 = matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if is_binary(start) && !is_utf16 { Content::Opaque(Content::BINARY_CAUSE) } else { Content::TOO_LARGE }
}

fn is_outside_sparse_checkout(workspace: &Workspace, path: &str) -> bool {
    workspace.git().is_some_and(|git| git.leaves_out(path).unwrap_or(true))
}

fn read_from_disk(workspace: &Workspace, path: &str) -> Result<Content> {
    let mut bytes = Vec::new();
    let read = no_follow().read(true).open(workspace.root().join(path)).and_then(|file| {
        let size = file.metadata()?.len();
        bytes.reserve(size.min(MAX_SOURCE_BYTES) as usize + 1);
        file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)
    });
    if read.is_err() {
        workspace.require_checked_out(path)?;
    }
    Ok(match read.context("read", path.as_ref())? as u64 {
        size if size > MAX_SOURCE_BYTES => too_large(&bytes),
        _ => Content::new(path, with_lf(bytes)),
    })
}
