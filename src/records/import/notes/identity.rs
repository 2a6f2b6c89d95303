//! Which record a note is, also after its file or its heading has been renamed.

use std::collections::{HashMap, HashSet};

use super::note::Note;
use super::sources::Source;
use super::{AUTHOR, GLOBS};
use crate::base::Snapshot;
use crate::model::record::Record;
use crate::model::{Result, ids};
use crate::records::import::report::{ImportReport, ImportWarning, Skipped};
use crate::records::import::update;

/// The record of each note, in order. `None` for a note that another file has brought in already.
/// `read` are the files that the notes come from.
pub fn choose_ids(
    base: &Snapshot,
    notes: &[Note],
    read: &[&Source],
    report: &mut ImportReport,
) -> Result<Vec<Option<String>>> {
    let mut earlier = HashMap::new();
    base.store().each_record(|record| {
        let resource = record.sources().next().map(|[_, resource]| resource.to_owned());
        earlier.extend(
            resource.filter(|_| record.generated_by() == Some(AUTHOR)).map(|resource| (resource, record)),
        );
        Ok(())
    })?;
    let known: Vec<Option<Record>> = notes.iter().map(|note| earlier.remove(&note.resource)).collect();
    let is_gone = |resource: &str| {
        let file = resource.split('#').next().unwrap_or(resource);
        read.iter().any(|source| source.name == file)
            || !(file.starts_with("private:") || base.workspace().is_file(file))
    };
    let mut earlier: Vec<(String, Record)> = earlier.into_iter().collect();
    earlier.sort_by(|a, b| a.0.cmp(&b.0));
    let (mut orphans, others): (Vec<_>, Vec<_>) =
        earlier.into_iter().partition(|(resource, _)| is_gone(resource));

    let (mut chosen, mut taken) = (Vec::new(), HashSet::new());
    for (note, record) in notes.iter().zip(known) {
        let id = match (record, orphans.iter().position(|(_, orphan)| is_same_note(note, orphan))) {
            (Some(record), _) => record.id,
            (None, Some(position)) => {
                let (former, record) = orphans.remove(position);
                let message =
                    format!("it is taken for the former {former}, and so keeps the record {}", record.id);
                report.warnings.push(ImportWarning::new("renamed", &note.resource, message));
                record.id
            }
            (None, None) => match others.iter().find(|(_, other)| says_the_same(note, other)) {
                Some((first, _)) => {
                    let reason = format!("it says the same as {first}");
                    report.skipped.push(Skipped { file: note.resource.clone(), reason });
                    chosen.push(None);
                    continue;
                }
                None => new_id(base, note, &taken)?,
            },
        };
        taken.insert(id.clone());
        chosen.push(Some(id));
    }
    report.warnings.extend(
        orphans.iter().filter_map(|(former, record)| update::lost_source("missing-note", former, record)),
    );
    Ok(chosen)
}

fn says_the_same(note: &Note, record: &Record) -> bool {
    let globs = record.fields.value(GLOBS).as_array().into_iter().flatten();
    record.body().trim() == note.text && globs.eq(&note.globs)
}

fn is_same_note(note: &Note, record: &Record) -> bool {
    let content = |text| crate::format::notes::Section::of(text).content;
    content(&note.text) == content(record.body()) || record.title() == Some(&note.title)
}

/// `<type>.<title>`, with the file's name and then a digest added where that is another record's.
fn new_id(base: &Snapshot, note: &Note, taken: &HashSet<String>) -> Result<String> {
    let stem = note.source.name.rsplit_once('.').map_or(&*note.source.name, |(stem, _)| stem);
    let [title, stem] = [&*note.title, stem].map(ids::slugify);
    let longer =
        if stem.ends_with(&format!("-{title}")) { stem } else { ids::slugify(&format!("{stem} {title}")) };
    let slugs = [title, longer];
    for id in
        slugs.iter().filter(|_| !slugs[0].is_empty()).map(|slug| format!("{}.{slug}", note.record_type()))
    {
        if !taken.contains(&id) && !base.store().has_record(&id)? {
            return Ok(id);
        }
    }
    Ok(format!("{}.{}", note.record_type(), ids::derived_id("note", &note.resource)))
}
