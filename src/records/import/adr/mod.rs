//! ADRs as decisions.

mod folder;
mod identity;
mod succession;

use std::collections::BTreeSet;

use folder::File;
pub use folder::Folder;
use serde_json::{Value, json};
use succession::Succession;

use super::report::{ImportReport, ImportWarning, Imported};
use super::update;
use crate::base::Tx;
use crate::format::{links, record_file};
use crate::model::record::{BODY, LINKS, Record, STATUS, SUPERSEDED_BY, SUPERSEDES, Status};
use crate::model::{Change, Draft, Fields, Kind, Operation, Result};
use crate::records::compose::with_fields;

const AUTHOR: &str = "import:adr";

pub fn import(tx: &Tx, folder: &Folder) -> Result<ImportReport> {
    let mut report =
        ImportReport { ok: folder.is_whole, skipped: folder.skipped.clone(), ..ImportReport::default() };
    let ids = identity::choose_ids(tx, folder, &mut report.warnings)?;
    let succession = Succession::of(&folder.files, &mut report.warnings);
    for (index, (file, id)) in folder.files.iter().zip(&ids).enumerate() {
        tx.progress("Importing ADRs", index as u64 + 1, ids.len() as u64);
        let fields = compose(folder, index, &ids, &succession);
        let status = Record::new(id, fields.clone()).status();
        report.warnings.extend(doubts(file, status));
        let date = file.adr.date.map(|date| date.to_string());
        let imported = Imported { concept_id: id.clone(), file: file.name.clone(), status };
        let Some(record) = tx.store().record(id)? else {
            let change = with_fields(Change::create(Kind::Record, id), fields).set("verified", json!([]));
            let generated = json!({"by": AUTHOR, "at": date.as_deref().unwrap_or(tx.at())});
            tx.emit(Draft::new(Operation::Import, change.stamp("generated", generated)))?;
            report.imported.push(imported);
            continue;
        };
        let before = update::last_imported(tx.store(), id)?;
        let mut changed = update::changes(&record, &before, &fields, &file.name, &mut report.warnings);
        let is_new =
            |date: &String| record.generated_by() == Some(AUTHOR) && record.generated_at() != Some(date);
        changed.put("generated", date.filter(is_new).map(|date| json!({"by": AUTHOR, "at": date})));
        if changed.is_empty() {
            report.unchanged += 1;
        } else {
            tx.emit(Draft::new(Operation::Import, with_fields(Change::update(Kind::Record, id), changed)))?;
            let status = tx.store().record(id)?.map_or(status, |record| record.status());
            report.updated.push(Imported { status, ..imported });
        }
    }
    let without_status = report.warnings.iter().filter(|warning| warning.kind == "no-status").count();
    if without_status > 0 {
        tx.note(format!("ADRs that state no status, and were taken as accepted: {without_status}."));
    }
    Ok(report)
}

/// A warning for each value of the record that the ADR does not plainly give.
fn doubts(file: &File, status: Status) -> impl Iterator<Item = ImportWarning> {
    let adr = &file.adr;
    let remedy = "`fieldbook status` sets another";
    let status = match (&adr.status_text, &adr.doubt, status) {
        (Some(text), _, Status::Draft) if adr.statement.status.is_none() => {
            Some(("unclear-status", format!("the status {text:?} is unclear, and counts as draft; {remedy}")))
        }
        (_, Some(line), Status::Accepted) => {
            Some(("status-in-doubt", format!("it counts as accepted, although it says {line:?}; {remedy}")))
        }
        (None, _, Status::Accepted) => {
            Some(("no-status", format!("no status was found, so it counts as accepted; {remedy}")))
        }
        _ => None,
    };
    let instead = "so the time of the first import is used; write it as `Date: YYYY-MM-DD`";
    let date = adr.date.is_none().then(|| match &adr.date_text {
        Some(text) => ("unclear-date", format!("the date {text:?} is unclear, {instead}")),
        None => ("no-date", format!("no date was found, {instead}")),
    });
    let title = adr
        .title
        .is_none()
        .then(|| ("no-title", "no heading names it, so its file's name is the title".to_owned()));
    status
        .into_iter()
        .chain(date)
        .chain(title)
        .map(|(kind, message)| ImportWarning::new(kind, &file.name, message))
}

/// All that the record takes from its ADR. A frontmatter key that we need for ourselves is renamed.
fn compose(folder: &Folder, index: usize, ids: &[String], succession: &Succession) -> Fields {
    let (file, id) = (&folder.files[index], &ids[index]);
    let adr = &file.adr;
    let named =
        |others: &BTreeSet<usize>| others.iter().map(|other| ids[*other].as_str()).collect::<Vec<_>>();
    let (newer, older) = (named(&succession.newer[index]), named(&succession.older[index]));
    let status = match (adr.statement.status, &adr.status_text) {
        _ if !newer.is_empty() => Status::Superseded,
        (Some(Status::Accepted) | None, _) if !adr.statement.superseded_by.is_empty() => Status::Superseded,
        (Some(status), _) => status,
        (None, Some(_)) => Status::Draft,
        (None, None) => Status::Accepted,
    };
    let linked =
        links::record_links(&file.stem, &adr.body).into_iter().filter_map(|stem| folder.position(&stem));
    let linked = linked
        .map(|other| ids[other].as_str())
        .filter(|other| !newer.contains(other) && !older.contains(other));
    let linked: Vec<Value> = linked.map(|target| json!({"target": target, "rel": "related_to"})).collect();
    let title = adr.title.as_deref().unwrap_or(&file.stem);

    let mut ours = Fields::default();
    ours.put("type", "decision");
    ours.put("title", title);
    ours.put("description", adr.frontmatter.text("description").or(adr.summary.as_deref()).unwrap_or(title));
    ours.put(
        "sources",
        json!([{"id": id.replacen("decision.", "adr-", 1), "resource": folder.resource(file)}]),
    );
    ours.put(STATUS, status);
    ours.put(SUPERSEDED_BY, newer.first());
    ours.put(SUPERSEDES, Some(older).filter(|older| !older.is_empty()));
    ours.put(LINKS, Some(linked).filter(|linked| !linked.is_empty()));
    ours.put(BODY, &adr.body);
    for (key, value) in record_file::normalise(adr.frontmatter.clone()) {
        let is_needed =
            ours.get(&key).is_some_and(|own| *own != value) || key == "generated" || key == "verified";
        ours.insert(if is_needed { format!("fieldbook_adr_{key}") } else { key }, value);
    }
    record_file::normalise(ours)
}
