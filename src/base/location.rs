//! Where a base is, or would be.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::disk::refuse_link;
use super::names::{LOCAL, LogLayout, STORAGE_MODE};
use crate::git::Layout;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::{FILE_MANAGERS_FILES, PortablePath};
use crate::platform::permissions::is_world_writable;
use crate::store;

pub const DEFAULT_FOLDER: &str = ".fieldbook";
pub const STRAUSS_FOLDER: &str = ".strauss/kb";

/// A directory that someone works in, and the project around it.
#[derive(Clone, Debug)]
pub struct Place {
    pub dir: PathBuf,
    /// The worktree's root. Outside git, the nearest folder that has a base, or else `dir`.
    pub root: PathBuf,
    /// An error here is a broken `.git`, which stops only what needs git.
    pub repository: Result<Option<Layout>>,
}

impl Place {
    /// `home` is never taken for the root of a folder below it.
    pub fn of(dir: &Path, home: Option<&Path>) -> Result<Self> {
        let dir = dir.real_path().context("enter", dir)?;
        let is_root =
            |folder: &&Path| is_present(&folder.join(".git")) && !folder.join(STORAGE_MODE).exists();
        if let Some(root) = dir.ancestors().find(is_root) {
            return Ok(Self { repository: Layout::at(root), root: root.to_owned(), dir });
        }
        let is_private =
            |folder: &&Path| Some(*folder) != home && matches!(is_world_writable(folder), Ok(false));
        let above = dir.ancestors().skip(1).take_while(is_private);
        let root = [&*dir].into_iter().chain(above).find(|folder| base_in(folder).is_some()).unwrap_or(&dir);
        Ok(Self { root: root.to_owned(), repository: Ok(None), dir })
    }

    /// The place of the nearest folder above `path` that exists.
    pub fn around(path: &Path) -> Result<Self> {
        Self::of(path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(path), None)
    }

    /// Whether a base is in this workspace, or in another worktree of its repository.
    pub fn shares_repository_with(&self, base: &Location) -> bool {
        let is_same_repository =
            self.layout().zip(base.layout()).is_some_and(|(ours, its)| ours.common_dir == its.common_dir);
        let is_inside = |root: &Path| {
            let rest = base.dir.strip_prefix(root);
            rest.is_ok_and(|rest| !rest.iter().any(|part| part.eq_ignore_ascii_case(".git")))
        };
        is_inside(&self.root) || is_same_repository && is_inside(&base.root)
    }

    /// This place in the worktree of the first of `directories` that is in this repository. `None` if none is,
    /// or if one is in this very worktree.
    pub fn in_other_worktree(&self, directories: &[PathBuf]) -> Option<Self> {
        let repository = &self.layout()?.common_dir;
        let mut places: Vec<Self> = directories.iter().filter_map(|dir| Self::of(dir, None).ok()).collect();
        places.retain(|place| place.layout().is_some_and(|layout| layout.common_dir == *repository));
        if places.iter().any(|place| place.root == self.root) {
            return None;
        }
        let other = places.into_iter().next()?;
        let same_folder = other.root.join(self.dir.strip_prefix(&self.root).ok()?);
        let same_place = Self::of(&same_folder, None).ok().filter(|place| place.root == other.root);
        Some(same_place.unwrap_or(Self { dir: other.root.clone(), ..other }))
    }

    pub fn layout(&self) -> Option<&Layout> {
        self.repository.as_ref().ok()?.as_ref()
    }

    /// The nearest base from here up to the root, or else a new one at `new_folder` in the root.
    pub fn discover(&self, new_folder: &str) -> Result<Location> {
        let mut folders = self.dir.ancestors().take_while(|folder| folder.starts_with(&self.root));
        let dir = folders.find_map(base_in).unwrap_or_else(|| self.root.join(new_folder));
        dir.ancestors().take_while(|folder| *folder != self.root).try_for_each(refuse_link)?;
        Ok(Location { dir, root: self.root.clone(), repository: self.repository.clone(), is_named: false })
    }

    /// The base at `path`, which need not exist. Its citations resolve in the worktree around it, or
    /// here if there is none.
    pub fn bundle(&self, path: &Path) -> Result<Location> {
        let dir = resolve(&self.dir.join(path));
        if dir.exists() && !dir.is_dir() {
            let message = format!("{} is a file, not a base", dir.display());
            return Err(Error::new(Code::NoBase, message, "Name the folder that holds the records."));
        }
        let around = Some(Place::around(&dir)?).filter(|place| place.layout().is_some() && dir != self.root);
        let Place { root, repository, .. } = around.unwrap_or_else(|| self.clone());
        Ok(Location { dir, root, repository, is_named: true })
    }
}

/// A base's folder, and the workspace that it is about.
#[derive(Clone, Debug)]
pub struct Location {
    /// Absolute, with no link in it.
    pub dir: PathBuf,
    pub root: PathBuf,
    pub repository: Result<Option<Layout>>,
    /// Whether the caller named it, so that even an empty folder is a base.
    pub is_named: bool,
}

impl Location {
    pub fn exists(&self) -> bool {
        if self.is_named { self.dir.is_dir() } else { holds_more_than_local(&self.dir) }
    }

    pub fn local(&self) -> PathBuf {
        self.dir.join(LOCAL)
    }

    pub fn database(&self) -> PathBuf {
        self.local().join("memory.db")
    }

    /// Takes the writer lock.
    pub(super) fn lock(&self) -> Result<store::Lock> {
        store::Lock::take(&self.dir, &self.local().join("writer.lock"))
    }

    pub fn is_independent(&self) -> bool {
        self.dir.join(STORAGE_MODE).exists()
    }

    pub fn layout(&self) -> Option<&Layout> {
        self.repository.as_ref().ok()?.as_ref()
    }

    pub fn storage_mode(&self) -> &'static str {
        if self.is_independent() { "independent" } else { "in-project" }
    }

    /// Why this base would be better off with segments, if it would.
    pub fn layout_advice(&self) -> Option<String> {
        let origin = self.storage().ok()??.origin()?;
        (!origin.starts_with('/') && LogLayout::of(&self.dir) == LogLayout::Single).then(|| {
            format!(
                "{origin} is a hosted remote, and a merge made there ignores the log's `merge=union` rule"
            )
        })
    }

    pub(super) fn is_same(&self, other: &Location) -> bool {
        (&self.dir, &self.root, self.layout()) == (&other.dir, &other.root, other.layout())
    }

    /// The repository that holds the base. An independent base never falls through to an outer one.
    pub fn storage(&self) -> Result<Option<Layout>> {
        match Layout::at(&self.dir)? {
            Some(own) => Ok(Some(own)),
            None if self.is_independent() => Err(Error::new(
                Code::NoRepository,
                format!("{} is marked independent but has no repository of its own", self.dir.display()),
                "Run `fieldbook init --independent`.",
            )),
            None if self.dir.starts_with(&self.root) => self.repository.clone(),
            None => Layout::discover(&self.dir),
        }
    }

    /// The base's path from `root`, as git names it; `None` if it is not under `root`.
    pub fn path_from(&self, root: &Path) -> Option<String> {
        Some(self.dir.strip_prefix(root).ok()?.to_portable_lossy())
    }
}

fn base_in(folder: &Path) -> Option<PathBuf> {
    [DEFAULT_FOLDER, STRAUSS_FOLDER]
        .iter()
        .map(|name| folder.join(name))
        .find(|dir| holds_more_than_local(dir))
}

/// A branch without the base leaves `.local/` behind, and that alone is no base.
fn holds_more_than_local(dir: &Path) -> bool {
    let is_content = |entry: fs::DirEntry| {
        entry.file_name() != LOCAL && FILE_MANAGERS_FILES.iter().all(|name| entry.file_name() != *name)
    };
    // Listing a large base is slow, and nearly every base has this file.
    is_present(&dir.join(".gitattributes"))
        || fs::read_dir(dir).is_ok_and(|entries| entries.flatten().any(is_content))
}

fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// An absolute path without links or `..`, whose last parts need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    path.real_path().unwrap_or_else(|_| {
        path.components().fold(PathBuf::new(), |mut resolved, part| {
            match part {
                Component::ParentDir => drop(resolved.pop()),
                Component::CurDir => {}
                part => resolved.push(part),
            }
            resolved.real_path().unwrap_or(resolved)
        })
    })
}
