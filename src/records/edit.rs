//! Corrections to a record. Only what is given changes, and the id stays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::input::{self, Details, Sections, Source, required};
use super::{compose, lookup, supersession};
use crate::base::{Snapshot, Tx};
use crate::format::record_body::{self, Body};
use crate::format::record_file;
use crate::model::anchor::{AnchorEntries, DETAIL_KEYS};
use crate::model::record::{ANCHORS, Anchor, BASELINES, BODY, LINKS, Record, RecordType, Status};
use crate::model::{Change, Draft, Error, Fields, Kind, Operation, Result, Warning, offenders};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditInput {
    slug: Option<String>,
    title: Option<String>,
    why: Option<String>,
    #[serde(default)]
    sections: Sections,
    alternative: Option<String>,
    impact: Option<String>,
    #[serde(flatten)]
    details: Details,
}

/// The input keys that no empty list can remove, each with its frontmatter key.
const SINGLE_VALUES: [(&str, &str); 4] = [
    ("stale_after", "stale_after"),
    ("materiality", "strauss_materiality"),
    ("confidence", "strauss_confidence"),
    ("owner", "strauss_owner"),
];

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edited {
    pub concept_id: String,
    /// The frontmatter keys that differ now, and `body`. With none, nothing was written.
    pub changed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// `unset` names single values and sections to remove.
pub fn edit(tx: &Tx, id: &str, input: &EditInput, unset: &[String], reason: Option<&str>) -> Result<Edited> {
    let record = lookup::record(tx.store(), id)?;
    if input.slug.as_ref().is_some_and(|slug| !id.ends_with(&format!(".{slug}"))) {
        let hint = "Leave out `slug`. For a new id, write a new record that supersedes this one.";
        return Err(Error::invalid(format!("an edit keeps the id {id}"), hint));
    }
    if let Some(status) = input.details.status.map(Status::from).filter(|status| *status != record.status()) {
        let hint = format!("Leave out `status`, and call `fieldbook status {id} {status}` (kb_status).");
        return Err(Error::invalid("an edit does not change the status", hint));
    }
    let mut details = input.details.clone().checked(id, tx)?;
    let (is_proposal, replaced) = (supersession::is_proposal(&record), tx.store().predecessors(id)?);
    details.defer_supersession(|old| is_proposal && !replaced.contains(old));
    details
        .would_supersede
        .iter()
        .flatten()
        .try_for_each(|old| supersession::check_no_cycle(tx.store(), old, id))?;
    let mut wanted = details.frontmatter();
    let mut dropped = Vec::new();
    for name in unset {
        match SINGLE_VALUES.iter().find(|(key, _)| key == name) {
            Some((_, key)) => _ = wanted.insert((*key).to_owned(), Value::Null),
            None => dropped.push(section_to_drop(&record, name)?),
        }
    }
    wanted.put("title", input.title.as_deref().map(|title| required("title", title)).transpose()?);
    wanted.put("description", input.why.as_deref().map(|why| required("why", why)).transpose()?);
    wanted.put(BODY, edited_body(tx, &record, input, &details, &dropped)?);
    keep_unknown_keys(&mut wanted, &record, ANCHORS, &["file", "symbol"], DETAIL_KEYS);
    keep_unknown_keys(&mut wanted, &record, LINKS, &["target", "rel"], &[]);
    keep_unknown_keys(&mut wanted, &record, "sources", &["id"], &["title", "author", "last_modified"]);

    let anchors = AnchorEntries::read(&wanted).anchors();
    let mut fields = differences(&record, wanted);
    let changed = fields.keys().map(|key| if key == BODY { "body" } else { key }.to_owned()).collect();
    let mut warnings = Vec::new();
    if details.anchors.is_some() {
        let baselines = baselines_for(tx, &record, &anchors, &mut warnings)?;
        fields.extend(
            (baselines != *record.fields.value(BASELINES)).then(|| (BASELINES.to_owned(), baselines)),
        );
    }
    warnings.extend(compose::missing_records(tx, &details)?);
    let others = details
        .supersedes
        .as_ref()
        .map_or(Ok(Vec::new()), |ids| supersession::replace_only(tx, &record, ids))?;
    if !fields.is_empty() || !others.is_empty() {
        let change = compose::with_fields(Change::update(Kind::Record, id), fields);
        let mut draft = Draft::new(Operation::Edit, change).with(others);
        draft.data.note = reason.map(str::to_owned);
        tx.emit(draft)?;
    }
    Ok(Edited { concept_id: record.id, changed, warnings })
}

fn section_to_drop<'a>(record: &Record, name: &'a str) -> Result<&'a str> {
    let body = Body::parse(record.body(), &record.source_ids());
    if body.section(name).is_some() {
        return Ok(name);
    }
    let known: Vec<&str> = SINGLE_VALUES.iter().map(|(key, _)| *key).chain(body.headings()).collect();
    let hint = format!("Name one of {}. To empty a list, give [] for it.", offenders(&known));
    Err(Error::invalid(format!("`unset` cannot remove {name:?}"), hint))
}

/// The wanted values that the record does not have yet, in normal form. Null removes a key.
fn differences(record: &Record, wanted: Fields) -> Fields {
    let given = wanted.iter().filter(|(_, value)| !value.is_null());
    let normal = record_file::normalise(given.map(|(key, value)| (key.clone(), value.clone())).collect());
    let values = wanted.keys().map(|key| (key.clone(), normal.value(key).clone()));
    values.filter(|(key, value)| record.fields.value(key) != value).collect()
}

/// The new body, if the input bears on it. Text that only repeats the title or `why` follows them.
fn edited_body(
    tx: &Tx,
    record: &Record,
    input: &EditInput,
    details: &Details,
    dropped: &[&str],
) -> Result<Option<String>> {
    let before = Body::parse(record.body(), &record.source_ids());
    let mut body = before.clone();
    let record_type = record.type_name().parse::<RecordType>().ok();
    let order = record_type.map_or(&[][..], RecordType::sections);
    let follows = |shown: Option<&str>, old: Option<&str>, new: &Option<String>| {
        new.clone().filter(|_| shown.zip(old).is_some_and(|(shown, old)| record_body::shows(shown, old)))
    };
    if let Some(why) = follows(before.lead(), record.description(), &input.why) {
        body.set_lead(&why);
    }
    let implied = input::decision_sections([
        follows(before.section("Decision"), record.title(), &input.title),
        follows(before.section("Rationale"), record.description(), &input.why),
        input.alternative.clone(),
        input.impact.clone(),
    ]);
    let mut allowed = order.to_vec();
    allowed.extend(before.headings().filter(|heading| !order.contains(heading)));
    for (typed, text) in implied.iter().chain(&input.sections) {
        let heading = match record_type {
            Some(_) => input::heading(typed, record.type_name(), &allowed)?,
            None => required("sections", typed)?,
        };
        set_section(&mut body, record, heading, text, order)?;
    }
    dropped.iter().try_for_each(|heading| set_section(&mut body, record, heading, "", order))?;
    if let Some(related) = &details.related {
        body.set_related(related, &"../".repeat(record.id.matches('/').count()));
    }
    if let Some(sources) = &details.sources {
        body.set_footnotes(sources.iter().map(Source::footnote));
    }
    body.notes().iter().for_each(|note| tx.note(note));
    Ok(Some(body.to_string()).filter(|text| *text != before.to_string()))
}

fn set_section(body: &mut Body, record: &Record, heading: &str, text: &str, order: &[&str]) -> Result<()> {
    if let Some(other) = body.swallowed_by(heading, order) {
        let message = format!(
            "the section {heading} has `## {other}` inside a code block or a comment, so replacing it could delete the section {other}"
        );
        let hint = format!(
            "Edit {}.md instead: close the block before that heading, or replace the text there.",
            record.id
        );
        return Err(Error::invalid(message, hint));
    }
    body.set_section(heading, text, order);
    Ok(())
}

/// Carries over what other tools keep in the entries of a list. Entries match on the `identity` keys;
/// the `optional` ones are ours too, so leaving one out removes it.
fn keep_unknown_keys(wanted: &mut Fields, record: &Record, key: &str, identity: &[&str], optional: &[&str]) {
    for entry in wanted.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
        let is_same = |old: &&Value| identity.iter().all(|key| old[key] == entry[key]);
        let old = record.fields.list(key).iter().find(is_same).and_then(Value::as_object);
        let (Some(old), Some(entry)) = (old, entry.as_object_mut()) else { continue };
        for (key, value) in old.iter().filter(|(key, _)| !optional.contains(&key.as_str())) {
            entry.entry(key).or_insert_with(|| value.clone());
        }
    }
}

/// An anchor that stays keeps its baseline: an edit is no statement that changed code was looked at.
pub(super) fn baselines_for(
    base: &Snapshot,
    record: &Record,
    anchors: &[Anchor],
    warnings: &mut Vec<Warning>,
) -> Result<Value> {
    let (mut all, mut new) = (Map::new(), Vec::new());
    for anchor in anchors {
        match record.fields.value(BASELINES).get(anchor.label()).filter(|_| anchor.is_watched()) {
            Some(kept) => _ = all.insert(anchor.label(), kept.clone()),
            None => new.push(anchor.clone()),
        }
    }
    let (cited, unresolved) = compose::baselines(base, &new)?;
    all.extend(cited.into_iter().map(|(label, cited)| (label, json!(cited))));
    warnings.extend(unresolved);
    Ok(if all.is_empty() { Value::Null } else { all.into() })
}
