//! Which record an ADR is, also after its file has been renumbered, renamed or moved.

use std::collections::{HashMap, HashSet};

use super::AUTHOR;
use super::folder::{File, Folder};
use crate::base::Tx;
use crate::format::adr;
use crate::model::record::Record;
use crate::model::{Result, ids};
use crate::records::import::report::ImportWarning;
use crate::records::import::update;

/// A record that was imported from this folder, from a file that is there no more.
struct Orphan {
    name: String,
    record: Record,
}

/// The record of each file, in order.
pub(super) fn choose_ids(tx: &Tx, folder: &Folder, warnings: &mut Vec<ImportWarning>) -> Result<Vec<String>> {
    let (mut by_source, mut orphans) = (HashMap::new(), Vec::new());
    tx.store().each_record(|record| {
        let source = record.fields.list("sources").first().and_then(|source| source["resource"].as_str());
        if let Some(source) = source.filter(|_| record.generated_by() == Some(AUTHOR)).map(str::to_owned) {
            by_source.insert(source.clone(), record.id.clone());
            orphans.extend(folder.lost(&source).map(|name| Orphan { name: name.to_owned(), record }));
        }
        Ok(())
    })?;
    let mut known: Vec<Option<String>> =
        folder.files.iter().map(|file| by_source.remove(&folder.resource(file))).collect();
    for is_same in [has_same_body, has_same_name, has_same_title] {
        for (file, id) in folder.files.iter().zip(&mut known).filter(|(_, id)| id.is_none()) {
            let mut matches = (0..orphans.len()).filter(|at| is_same(file, &orphans[*at]));
            let (Some(at), None) = (matches.next(), matches.next()) else { continue };
            let Orphan { name, record } = orphans.remove(at);
            let message = format!("it is taken for the former {name}, and so keeps the record {}", record.id);
            warnings.push(ImportWarning::new("renamed", &file.name, message));
            *id = Some(record.id);
        }
    }

    let mut taken: HashSet<String> = known.iter().flatten().cloned().collect();
    let mut chosen = Vec::new();
    for (file, id) in folder.files.iter().zip(known) {
        let id = id.map_or_else(|| new_id(tx, folder, file, &taken), Ok)?;
        taken.insert(id.clone());
        chosen.push(id);
    }
    let lost = orphans.iter().filter(|orphan| !taken.contains(&orphan.record.id));
    warnings
        .extend(lost.filter_map(|Orphan { name, record }| update::lost_source("missing-adr", name, record)));
    Ok(chosen)
}

fn has_same_body(file: &File, orphan: &Orphan) -> bool {
    orphan.record.body() == file.adr.body.trim_ascii()
}

/// The same but for the number and the folder.
fn has_same_name(file: &File, orphan: &Orphan) -> bool {
    let words = |name: &str| {
        let name = adr::own_name(name.rsplit_once('.').map_or(name, |(stem, _)| stem)).to_lowercase();
        name.trim_start_matches("adr").trim_start_matches(|c: char| !c.is_alphabetic()).to_owned()
    };
    let own = words(&file.name);
    !own.is_empty() && own == words(&orphan.name)
}

fn has_same_title(file: &File, orphan: &Orphan) -> bool {
    file.adr.title.is_some() && file.adr.title.as_deref() == orphan.record.title()
}

/// `decision.<file name>`, with the folder's name and then a digest added where that is another record's.
fn new_id(tx: &Tx, folder: &Folder, file: &File, taken: &HashSet<String>) -> Result<String> {
    let resource = folder.resource(file);
    let is_this_adr = |record: Record| {
        record.fields.list("sources").iter().any(|source| source["resource"] == resource)
            || record.body() == file.adr.body.trim_ascii()
    };
    let plain = [&file.stem, &folder.with_own_name(&file.stem)].map(|name| ids::slugify(name));
    for id in plain.iter().filter(|_| !plain[0].is_empty()).map(|slug| format!("decision.{slug}")) {
        if !taken.contains(&id) && tx.store().record(&id)?.is_none_or(is_this_adr) {
            return Ok(id);
        }
    }
    Ok(format!("decision.{}", ids::derived_id("adr", &resource)))
}
