//! A base as it was at a commit.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use super::folder::Folder;
use super::location::Location;
use super::names::{Role, file_name, watched_role};
use super::open::Base;
use super::request::Request;
use super::scan::ChangedFiles;
use super::versions::Versions;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::RealPath;

/// What a fresh checkout of `revision` would show, for reading only: that commit's log and
/// records, judged against that commit's code. A base with a repository of its own takes
/// `revision` from there, and is judged against the working tree.
pub fn as_of(base: &Base, request: &Request, revision: &str) -> Result<Base> {
    let versions = Versions::of(&base.folder)?.ok_or_else(|| {
        let message = format!("{} is in no git repository, so it has no past", base.dir().display());
        Error::new(Code::NoRepository, message, "Leave out `--as-of` (`asOf`).")
    })?;
    let git = &versions.git;
    let commit = git.resolve_commit(revision)?;

    // A copy of the store takes in the files that differ, as it would after a checkout. They pass
    // through a folder, so that the rules that take them in are the usual ones.
    let folder = tempfile::tempdir().context("create", &std::env::temp_dir())?;
    let dir = folder.path().real_path().context("enter", folder.path())?;
    let copy = Location { root: dir.clone(), dir: dir.clone(), repository: Ok(None), is_named: true };
    let store = base.store.copy_in_memory()?;
    let mut past = Base::with_private_store(&copy, store, request);
    let check_out = |files: &mut dyn Iterator<Item = (String, Option<String>)>| -> Result<()> {
        let mut changed_files = ChangedFiles::default();
        for (path, blob) in files {
            let name = versions.name(&path);
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            match watched_role(name) {
                Some(Role::Log) => changed_files.logs.insert(name.to_owned()),
                Some(Role::Record(id)) => changed_files.records.insert(id.to_owned()),
                _ => continue,
            };
            if let Some(blob) = blob {
                let (file, bytes) = (dir.join(name), versions.blob(&blob, &path)?);
                fs::create_dir_all(file.parent().unwrap_or(&dir))
                    .and_then(|()| fs::write(&file, bytes))
                    .context("write", &file)?;
            }
        }
        past.take_in(changed_files, request)
    };
    let mut tree = git.tree(&commit, &versions.folder)?;
    if base.exists() {
        let mut differing: Vec<String> =
            git.blobs_changed(Some(&commit), None, &versions.folder)?.into_keys().collect();
        // Whether another tool's write stands is read from the log's own file.
        for path in differing.clone() {
            if let Some(Role::Record(id)) = watched_role(versions.name(&path)) {
                differing.extend(base.store.foreign_lines(id)?.iter().map(|(log, ..)| versions.path(log)));
            }
        }
        let differing: BTreeSet<String> = differing.into_iter().collect();
        let with_blob = |path: String| (path.clone(), tree.remove(&path));
        check_out(&mut differing.into_iter().map(with_blob))?;
        // The store looks again at some files that do not differ, as when a record's events changed,
        // and has not found them.
        let mut wanted: Vec<String> = base.store.unclean_files()?.into_iter().map(|(id, ..)| id).collect();
        loop {
            wanted.extend(past.store.records_without_file()?);
            let paths = wanted.drain(..).map(|id| versions.path(&file_name(&id)));
            let files: Vec<_> =
                paths.filter_map(|path| tree.remove(&path).map(|blob| (path, Some(blob)))).collect();
            if files.is_empty() {
                break;
            }
            check_out(&mut files.into_iter())?;
        }
    } else {
        check_out(&mut tree.into_iter().map(|(path, blob)| (path, Some(blob))))?;
    }

    past.folder = Folder::new(base.folder.location().clone(), &request.settings);
    past.workspace = base.workspace.at((git.root() == base.workspace.root()).then_some(&commit));
    Ok(past)
}
