//! Making a base, and its two choices: which repository holds it, and how its log is laid out.

use std::fs;
use std::path::Path;

use super::disk;
use super::git_rules::missing_attributes;
use super::location::Location;
use super::names::{LOG_LAYOUT, LogLayout, STORAGE_MODE};
use super::repository::page_paths;
use crate::format::gitattributes;
use crate::git::{self, Git, Layout};
use crate::model::{Error, IoContext, Result, fault, offenders};
use crate::platform::replace::rename;
use crate::platform::sync::sync_folder;
use crate::store::Lock;

/// Makes `.local/`, hidden from git before anything is put in it.
pub fn local_folder(location: &Location) -> Result<()> {
    let (local, ignore) = (location.local(), location.local().join(".gitignore"));
    if ignore.metadata().is_ok_and(|about| about.len() > 0) {
        return Ok(());
    }
    fs::create_dir_all(&local).context("create", &local)?;
    fs::write(&ignore, "*\n").context("write", &ignore)
}

/// Makes the base unless it exists. It is staged, so that nobody sees half of one.
fn create(location: &Location) -> Result<()> {
    let (Some(parent), Some(name)) = (location.dir.parent(), location.dir.file_name()) else { return Ok(()) };
    let staged = parent.join(format!("{}.staging", name.to_string_lossy()));
    fs::create_dir_all(parent).context("create", parent)?;
    let _lock = Lock::take(parent, &std::env::temp_dir().join("fieldbook-create.lock"))?;
    let fill = |dir: &Path| {
        fault::point("create:fill")?;
        disk::complete(&dir.join(".gitattributes"), |found| missing_attributes(location, found)).map(drop)
    };
    let created = if location.dir.is_dir() {
        fill(&location.dir)
    } else {
        // What a crash left of an earlier try holds nothing but this one file.
        let _ = fs::remove_file(staged.join(".gitattributes")).and_then(|()| fs::remove_dir(&staged));
        (fs::create_dir_all(&staged).and_then(|()| fill(&staged)))
            .and_then(|()| fault::point("create:rename"))
            .and_then(|()| rename(&staged, &location.dir))
            .and_then(|()| sync_folder(parent))
            .inspect_err(|_| drop(fs::remove_file(staged.join(".gitattributes"))))
            .inspect_err(|_| drop(fs::remove_dir(&staged)))
    };
    created.context("create", &location.dir)
}

/// Makes the base if it is absent, and applies the choices that are given. Safe to repeat.
pub fn init(
    location: &Location,
    independent: bool,
    log: Option<LogLayout>,
    git: &git::Settings,
) -> Result<()> {
    let outer = location.layout().and_then(|layout| Some((layout, location.path_from(&layout.root)?)));
    let outer = outer.filter(|_| independent).map(|(layout, path)| (Git::new(layout.clone(), git), path));
    if let Some((outer, path)) = &outer {
        refuse_tracked_base(outer, path)?;
    }
    if !location.exists()
        || !location.dir.join(".gitattributes").is_symlink() && (independent || log.is_some())
    {
        create(location)?;
    }
    if independent {
        if let Some((outer, path)) = &outer {
            exclude(outer.layout(), path)?;
        }
        if Layout::at(&location.dir)?.is_none() {
            Git::init(&location.dir, git)?;
        }
        mark(&location.dir.join(STORAGE_MODE), "independent")?;
    }
    log.map_or(Ok(()), |layout| choose_layout(location, layout, git))
}

fn refuse_tracked_base(outer: &Git, path: &str) -> Result<()> {
    match outer.tracked_under(path)?.as_slice() {
        [] => Ok(()),
        tracked => Err(Error::invalid(
            format!("the project's own repository tracks {}", offenders(tracked)),
            format!(
                "Run `git rm -r --cached {path}` first, or keep private notes elsewhere with `--bundle`."
            ),
        )),
    }
}

/// Hides the base from the outer repository, in this clone only.
fn exclude(outer: &Layout, path: &str) -> Result<()> {
    let info = outer.common_dir.join("info");
    let pattern = gitattributes::folder_pattern(path);
    fs::create_dir_all(&info)
        .and_then(|()| {
            disk::complete(&info.join("exclude"), |found| gitattributes::missing_lines(found, &[&pattern]))
        })
        .map(drop)
        .context("write", &info.join("exclude"))
}

fn mark(marker: &Path, word: &str) -> Result<()> {
    disk::complete(marker, |found| gitattributes::missing_lines(found, &[word]))
        .map(drop)
        .context("write", marker)
}

fn choose_layout(location: &Location, layout: LogLayout, git: &git::Settings) -> Result<()> {
    let (marker, ignore) = (location.dir.join(LOG_LAYOUT), location.dir.join(".gitignore"));
    if layout == LogLayout::Segments {
        disk::complete(&ignore, gitattributes::missing_segment_ignores).context("write", &ignore)?;
        mark(&marker, "segments")?;
        let Some(storage) = location.storage()? else { return Ok(()) };
        let pages = page_paths(location, &storage);
        return Git::new(storage, git).untrack(&pages);
    }
    if disk::if_found(fs::remove_file(&marker)).context("remove", &marker)?.is_some()
        && let Ok(found) = disk::read(&ignore, 0)
    {
        let rest = gitattributes::without_segment_ignores(&String::from_utf8_lossy(&found));
        if rest.is_empty() { fs::remove_file(&ignore) } else { fs::write(&ignore, rest) }
            .context("write", &ignore)?;
    }
    Ok(())
}
