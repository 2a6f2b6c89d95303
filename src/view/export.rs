//! Writes the site as files that work from disk.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::pages::top_pages;
use super::route::Collection;
use super::templates::{ASSETS, Templates};
use super::{SEARCH_SCRIPT, Site, search};
use crate::base::{self, Snapshot};
use crate::knowledge::Knowledge;
use crate::model::{Error, IoContext, Result};
use crate::platform::paths::can_exist;

/// Marks a folder as a site of ours, and lists what the next export may remove.
pub const MANIFEST: &str = ".fieldbook-site";

/// Writes the site into `dir`, which is new, empty or an earlier export, and gives its first page and the
/// number of pages. It holds nothing of the pinned bases, which may be private.
pub fn export(base: &Snapshot, dir: &Path) -> Result<(PathBuf, usize)> {
    let dir = &base::resolve(dir);
    let templates = Templates::new()?;
    let site = Site::new(Knowledge::new(base), &templates)?;
    let mut members = Vec::new();
    for collection in Collection::ALL {
        members.extend(
            site.content.ids_in(collection)?.into_iter().map(|id| (collection.href(&id), collection, id)),
        );
    }
    let sections: Vec<String> = top_pages().map(|name| format!("{name}.html")).collect();
    let mut files: Vec<_> =
        ASSETS.iter().map(|(name, text)| (format!("assets/{name}"), (*text).to_owned())).collect();
    files.push((SEARCH_SCRIPT.to_owned(), search::script(&site.content)?));

    clear(base, dir)?;
    let hrefs =
        files.iter().map(|(href, _)| href).chain(&sections).chain(members.iter().map(|(href, ..)| href));
    write(dir, MANIFEST, &hrefs.map(|href| format!("{href}\n")).collect::<String>())?;
    files.iter().try_for_each(|(href, text)| write(dir, href, text))?;
    for href in &sections {
        site.content.page_at(href)?.map_or(Ok(()), |page| write(dir, href, &site.render(href, &page)?))?;
    }
    for (done, (href, collection, id)) in (1..).zip(&members) {
        site.content
            .collection_page(*collection, id)?
            .map_or(Ok(()), |page| write(dir, href, &site.render(href, &page)?))?;
        base.progress("Writing pages", done, members.len() as u64);
    }
    Ok((dir.join("index.html"), sections.len() + members.len()))
}

fn folders() -> impl Iterator<Item = &'static str> {
    Collection::ALL.into_iter().map(Collection::folder).chain(["assets"])
}

/// Removes an earlier export's files, and no other. A clone could have planted the list, or a link.
fn clear(base: &Snapshot, dir: &Path) -> Result<()> {
    let refuse = |why: &str| {
        Err(Error::invalid(
            format!("{} {why}", dir.display()),
            "Name a new or empty folder, such as `--out site`.",
        ))
    };
    if dir.starts_with(base.dir()) {
        return refuse("is inside the base");
    }
    match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) if error.kind() == ErrorKind::NotADirectory => return refuse("is not a folder"),
        entries => {
            if entries.context("list", dir)?.next().is_none() {
                return Ok(());
            }
        }
    }
    let Ok(earlier) = fs::read_to_string(dir.join(MANIFEST)) else {
        return refuse("holds files that are not a site of Fieldbook's");
    };
    if let Some(link) = folders().find(|folder| dir.join(folder).is_symlink()) {
        return refuse(&format!("has a link named `{link}`"));
    }
    let is_ours = |href: &&str| match href.split_once('/') {
        Some((folder, name)) => {
            folders().any(|ours| ours == folder) && !name.contains('/') && can_exist(name)
        }
        None => href.ends_with(".html") && can_exist(href),
    };
    earlier.lines().filter(is_ours).try_for_each(|href| remove(&dir.join(href)))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.context("remove", path),
    }
}

/// Replaces a link rather than writing through it.
fn write(dir: &Path, href: &str, text: &str) -> Result<()> {
    let path = dir.join(href);
    remove(&path)?;
    fs::create_dir_all(path.parent().unwrap_or(dir))
        .and_then(|()| fs::write(&path, text))
        .context("write", &path)
}
