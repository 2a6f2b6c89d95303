//! Which of the files in a base's folder are its own, and which are copies that other tools left there.

use super::folder::Folder;
use super::found_file::FoundFile;
use super::names::{
    FINDINGS, INDEX, LOG_LAYOUT, Role, STORAGE_MODE, SURVEY, file_name, is_copy_of_folder, role,
};
use crate::format::{copy_names, record_file};
use crate::model::record::RecordType;
use crate::model::{Fields, Kind, Result, ids};
use crate::store::Store;

/// Whether `id` has the form `<type>.<slug>`, which every record that a command writes has.
fn is_typed(id: &str) -> bool {
    id.split_once('.').is_some_and(|(kind, slug)| kind.parse::<RecordType>().is_ok() && ids::is_slug(slug))
}

/// Whether `name`, a path from the base's folder, is the base's own, and so belongs in its commits.
/// The file may have been deleted. Copies, swap files and markdown that is no record are not its own.
pub fn owns(base: &Folder, store: &Store, name: &str) -> Result<bool> {
    let is_gone = || base.dir().join(name).symlink_metadata().is_err();
    let page_in = |folder: &str| name.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".md");
    Ok(match role(name) {
        Some(Role::Log) => true,
        // Anyone may name a folder such as `docs/`, whose deleted files were never records.
        Some(Role::Record(id)) => store.has_record(id)? || !base.location().is_named && is_gone(),
        None => match (page_in(FINDINGS), page_in(SURVEY)) {
            (Some(id), _) => is_gone() || store.entity(Kind::Finding, id)?.is_some(),
            (_, Some(page)) => is_gone() || page.split('/').all(ids::is_name) && !copy_names::is_marked(page),
            _ => [".gitattributes", ".gitignore", LOG_LAYOUT, STORAGE_MODE, INDEX].contains(&name),
        },
    })
}

/// Why the file of `id`, which the log does not know, is a copy and no record, if it is one. A name
/// that a person might have chosen counts only beside the record that it would be a copy of.
pub fn why_a_copy(
    base: &Folder,
    store: &Store,
    id: &str,
    in_file: Option<&Fields>,
) -> Result<Option<String>> {
    let reason = |what: &str| {
        Some(format!(
            "it looks like a copy of {what} that a sync service, an editor or a merge left; take what \
             you need from it and delete it, or rename it if it is a record of its own"
        ))
    };
    let top = id.split_once('/').map(|(top, _)| top);
    if let Some(folder) =
        top.and_then(|top| ids::RESERVED_FOLDERS.into_iter().find(|own| is_copy_of_folder(top, own)))
    {
        return Ok(reason(&format!("{folder}/")));
    }
    if copy_names::is_marked(id) || id.strip_prefix("Copy of ").is_some_and(is_typed) {
        return Ok(reason("another file"));
    }
    for (original, suffix) in copy_names::originals(id) {
        let is_by_tool = copy_names::is_tool_suffix(suffix);
        if is_by_tool && in_file.is_none() && file_name(original) == INDEX {
            return Ok(reason(INDEX));
        }
        let Some(theirs) = original_record(base, store, original)? else { continue };
        let shares = |key: &str| {
            in_file.is_some_and(|ours| ours.contains_key(key) && ours.value(key) == theirs.value(key))
        };
        let is_copy = match is_by_tool {
            true => is_typed(original) || shares("title") || shares("description"),
            false => shares("title") && shares("generated"),
        };
        if is_copy {
            return Ok(reason(&file_name(original)));
        }
    }
    Ok(None)
}

/// A record as the log has it, or else its file, which may not have been taken in yet.
fn original_record(base: &Folder, store: &Store, id: &str) -> Result<Option<Fields>> {
    if let Some(entity) = store.entity(Kind::Record, id)? {
        return Ok(Some(entity.fields));
    }
    let found = FoundFile::read(base.dir(), id)?;
    Ok(found.and_then(|found| record_file::parse(found.bytes()?).ok()))
}
