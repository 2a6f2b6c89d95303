//! Which of the files in a base's folder are its own, and which are copies that other tools left there.

use super::Base;
use super::create::LOG_LAYOUT;
use super::export::{INDEX, SURVEY};
use super::location::STORAGE_MODE;
use super::pages::FINDINGS;
use super::record_files::{FoundFile, file_name};
use super::scan::{Role, SEGMENTS, role};
use crate::format::{copy_names, record_file};
use crate::model::record::RecordType;
use crate::model::{Fields, Kind, Result, ids, offenders};

/// The length of an event's id, which names its segment.
const EVENT_ID_BYTES: usize = 36;

/// Whether `name` is a conflict copy or a backup of the log, of a segment, or of the segments' folder.
pub fn is_log_copy(name: &str) -> bool {
    let Some((stem, ending)) = name.split_once(".jsonl").filter(|_| !name.ends_with(".md")) else {
        return false;
    };
    match stem.split_once('/') {
        None if stem == SEGMENTS => !ending.is_empty() && !ending.contains('/'),
        None => copy_names::extends(stem, SEGMENTS),
        Some((_, file)) if file.contains('/') || file.starts_with('.') => false,
        Some((SEGMENTS, file)) => {
            let is_event_id = |start: &str| uuid::Uuid::try_parse(start).is_ok();
            !ending.is_empty()
                || copy_names::is_marked(file)
                || file.len() > EVENT_ID_BYTES && file.get(..EVENT_ID_BYTES).is_some_and(is_event_id)
        }
        Some((folder, _)) => is_copy_of_folder(folder, SEGMENTS),
    }
}

fn is_copy_of_folder(folder: &str, original: &str) -> bool {
    copy_names::extends(folder, original)
        && (copy_names::is_marked(folder) || copy_names::is_tool_suffix(&folder[original.len()..]))
}

/// Whether `id` has the form `<type>.<slug>`, which every record that a command writes has.
fn is_typed(id: &str) -> bool {
    id.split_once('.').is_some_and(|(kind, slug)| kind.parse::<RecordType>().is_ok() && ids::is_slug(slug))
}

impl Base {
    /// Whether `name`, a path from the base's folder, is the base's own, and so belongs in its commits.
    /// The file may have been deleted. Copies, swap files and markdown that is no record are not its own.
    pub fn owns(&self, name: &str) -> Result<bool> {
        let is_gone = || self.dir().join(name).symlink_metadata().is_err();
        let page_in = |folder: &str| name.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".md");
        Ok(match role(name) {
            Some(Role::Log) => true,
            // Anyone may name a folder such as `docs/`, whose deleted files were never records.
            Some(Role::Record(id)) => self.store.has_record(id)? || !self.location.is_named && is_gone(),
            None => match (page_in(FINDINGS), page_in(SURVEY)) {
                (Some(id), _) => is_gone() || self.store.entity(Kind::Finding, id)?.is_some(),
                (_, Some(page)) => {
                    is_gone() || page.split('/').all(ids::is_name) && !copy_names::is_marked(page)
                }
                _ => [".gitattributes", ".gitignore", LOG_LAYOUT, STORAGE_MODE, INDEX].contains(&name),
            },
        })
    }

    /// What to tell a reader of the copies of the log that hold events.
    pub(super) fn log_copy_warnings(&self) -> Result<Vec<String>> {
        let (mut lacking, mut spare) = (Vec::new(), Vec::new());
        for copy in self.store.log_copies()? {
            match copy.missing {
                0 => spare.push(copy.file),
                missing => lacking.push(format!("{} ({missing} of {})", copy.file, copy.events)),
            }
        }
        let lacking = (!lacking.is_empty()).then(|| {
            format!(
                "A conflict copy or backup of the log holds events that the log lacks, and they are not served: \
                 {}. `fieldbook recover` lists them and brings them back; then delete the copy.",
                offenders(&lacking)
            )
        });
        let spare = (!spare.is_empty()).then(|| {
            format!(
                "A conflict copy or backup of the log holds only events that the log has too, and can be \
                 deleted: {}.",
                offenders(&spare)
            )
        });
        Ok(lacking.into_iter().chain(spare).collect())
    }

    /// Why the file of `id`, which the log does not know, is a copy and no record, if it is one. A name
    /// that a person might have chosen counts only beside the record that it would be a copy of.
    pub(super) fn why_a_copy(&self, id: &str, in_file: Option<&Fields>) -> Result<Option<String>> {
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
            let Some(theirs) = self.original_record(original)? else { continue };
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
    fn original_record(&self, id: &str) -> Result<Option<Fields>> {
        if let Some(entity) = self.store.entity(Kind::Record, id)? {
            return Ok(Some(entity.fields));
        }
        let found = FoundFile::read(self.dir(), id)?;
        Ok(found.and_then(|found| record_file::parse(found.bytes()?).ok()))
    }
}
