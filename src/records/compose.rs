//! New records.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::change::signature;
use super::input::{self, Details, RecordInput, Source, required};
use super::{lookup, supersession};
use crate::base::{Snapshot, Tx};
use crate::format::record_body::Body;
use crate::format::record_file;
use crate::model::cited::Cited;
use crate::model::record::{Anchor, BASELINES, BODY, NO_DECISION, RecordType, STAMPED_KEYS, STATUS, Status};
use crate::model::secrets;
use crate::model::{Change, Code, Draft, Error, Fields, Kind, Operation, Result, Warning, ids};

/// How many ids that do not exist get suggestions in one reply.
const SUGGESTED: usize = 3;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    pub concept_id: String,
    pub action: &'static str,
    pub superseded_ids: Vec<String>,
    /// The records that it supersedes once it is accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub would_supersede: Vec<String>,
    /// Anchors that do not resolve, and named records that do not exist.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// Writes a record and supersedes those that it names, in one event. A proposal supersedes nothing yet.
pub fn write(tx: &Tx, record_type: RecordType, input: &RecordInput) -> Result<Written> {
    let id = new_id(tx, record_type, &input.slug)?;
    let mut details = input.details.clone().checked(&id, tx)?;
    details.defer_supersession(|_| input.details.status.is_some());
    let would_supersede = details.would_supersede.clone().unwrap_or_default();
    would_supersede.iter().try_for_each(|old| supersession::check_no_cycle(tx.store(), old, &id))?;
    let mut fields = compose(tx, record_type, input, &details)?;
    let (cited, mut warnings) = baselines(tx, details.anchors.as_deref().unwrap_or_default())?;
    fields.put(BASELINES, Some(cited).filter(|cited| !cited.is_empty()));
    warnings.extend(missing_records(tx, &details)?);
    let retired = supersession::retire_existing(tx, details.supersedes.iter().flatten(), &id)?;
    let superseded_ids: Vec<String> = retired.iter().map(|change| change.id.clone()).collect();
    tx.emit(
        Draft::new(Operation::Write, with_fields(Change::create(Kind::Record, &id), fields)).with(retired),
    )?;
    let action = if superseded_ids.is_empty() { "created" } else { "superseded-prior" };
    Ok(Written { concept_id: id, action, superseded_ids, would_supersede, warnings })
}

/// Rewrites the record that says there was nothing to decide.
pub fn no_decision(tx: &Tx, reason: &str) -> Result<()> {
    let input = RecordInput {
        slug: String::new(),
        title: "No decision to record".to_owned(),
        why: required("reason", reason)?.to_owned(),
        sections: input::decision_sections([Some(reason.to_owned()), None, None, None]),
        details: Details::default(),
    };
    let fields = compose(tx, RecordType::Decision, &input, &input.details)?;
    tx.emit(Draft::new(Operation::Overwrite, with_fields(Change::create(Kind::Record, NO_DECISION), fields)))
}

fn new_id(tx: &Tx, record_type: RecordType, slug: &str) -> Result<String> {
    if !ids::is_slug(slug) {
        let example = Some(ids::slugify(slug)).filter(|slug| ids::is_slug(slug));
        let hint = format!(
            "Use up to 200 lower-case letters, digits and single hyphens, such as {:?}.",
            example.as_deref().unwrap_or("use-sqlite")
        );
        return Err(Error::invalid(format!("`slug` cannot be {slug:?}"), hint));
    }
    let id = format!("{record_type}.{slug}");
    if tx.store().has_record(&id)? {
        let hint = "To correct it, use `edit` (kb_edit). To replace it, choose another slug and name it \
                    under `supersedes`.";
        return Err(Error::new(Code::IdTaken, format!("the record {id} exists already"), hint));
    }
    Ok(id)
}

fn compose(tx: &Tx, record_type: RecordType, input: &RecordInput, details: &Details) -> Result<Fields> {
    let (title, why) = (required("title", &input.title)?, required("why", &input.why)?);
    let (mut body, order) = (Body::default(), record_type.sections());
    let mut given = Vec::new();
    for (typed, text) in &input.sections {
        let heading = input::heading(typed, record_type.as_str(), order)?;
        if given.contains(&heading) {
            return Err(Error::invalid(format!("the section {heading} is given twice"), "Join the two."));
        }
        given.push(heading);
        body.set_section(heading, text, order);
    }
    if body.is_empty() {
        body.set_lead(why);
    }
    body.set_related(details.related.as_deref().unwrap_or_default(), "");
    body.set_footnotes(details.sources.iter().flatten().map(Source::footnote));
    body.notes().iter().for_each(|note| tx.note(note));

    let mut fields = details.frontmatter();
    fields.retain(|_, value| !value.is_null());
    fields.put("type", record_type);
    fields.put("title", title);
    fields.put("description", why);
    fields.put("generated", signature(tx));
    fields.put("verified", json!([]));
    fields.put(STATUS, details.status.map_or(record_type.initial_status(), Status::from));
    fields.put(BODY, body.to_string());
    Ok(record_file::normalise(fields))
}

/// Adds fields to a change, stamping those that say who last did something.
pub(super) fn with_fields(mut change: Change, fields: Fields) -> Change {
    for (key, value) in fields {
        let part = if STAMPED_KEYS.contains(&key.as_str()) { &mut change.stamp } else { &mut change.set };
        part.insert(key, value);
    }
    change
}

/// What the anchors point at now, by label, and a warning for each that does not resolve. Code that
/// holds a secret is remembered by its digests alone, because the log is committed.
pub(super) fn baselines(
    base: &Snapshot,
    anchors: &[Anchor],
) -> Result<(BTreeMap<String, Cited>, Vec<Warning>)> {
    let mut found = base.workspace().baselines(anchors)?;
    found.cited.values().filter_map(|cited| cited.guess_notice()).for_each(|notice| base.note(notice));
    for cited in found.cited.values_mut() {
        cited.text.take_if(|text| secrets::find(text).is_some());
    }
    Ok((found.cited, found.warnings))
}

/// Naming a record that does not exist is legal, as it may be written next, but is often a slip.
pub(super) fn missing_records(tx: &Tx, details: &Details) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    let mut seen = HashSet::new();
    for id in details.named_ids().filter(|id| seen.insert(*id)) {
        if !tx.store().has_record(id)? {
            let refusal =
                (warnings.len() < SUGGESTED).then(|| lookup::not_found(tx.store(), id)).transpose()?;
            let hint = refusal.map(|refusal| refusal.hint().to_owned());
            warnings.push(Warning::MissingRecord { concept_id: id.to_string(), hint });
        }
    }
    Ok(warnings)
}
