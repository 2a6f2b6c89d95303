//! The steps in a record's life after it is written: status, supersession, answer and verification.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::input::required;
use super::supersession::{self, Consequences};
use super::{compose, lookup};
use crate::base::Tx;
use crate::format::record_body::{self, ANSWER, Body};
use crate::model::record::{ANSWERED, BASELINES, BODY, Record, SUPERSEDES, Status, WOULD_SUPERSEDE};
use crate::model::{Change, Code, Draft, Error, Key, Kind, Operation, Result, Warning, is_human, offenders};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verified {
    pub concept_id: String,
    /// How many verifications the record has now.
    pub verified: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// `{by, at}` for this write.
pub(super) fn signature(tx: &Tx) -> Value {
    json!({"by": tx.actor(), "at": tx.at()})
}

pub fn set_status(tx: &Tx, id: &str, status: Status, reason: Option<&str>) -> Result<Consequences> {
    let record = lookup::record(tx.store(), id)?;
    let replacements: Vec<String> = tx.store().successors(id)?.into_iter().map(|(id, _)| id).collect();
    match (status, replacements.is_empty()) {
        (Status::Superseded, true) => tx.note(format!(
            "Nothing replaces {id}, so its readers have nowhere to go. `fieldbook supersede {id} \
             <replacement>` names the replacement."
        )),
        (Status::Superseded | Status::Rejected, false) | (_, true) => {}
        (_, false) => tx.note(format!(
            "{} still claims to replace {id}. To end that, `edit` it with a `supersedes` list without {id}.",
            offenders(&replacements)
        )),
    }
    let (own, consequences) =
        supersession::change_status(tx, &record, status, Change::update(Kind::Record, id))?;
    let mut draft = Draft::new(Operation::set_status(status), own).with(consequences.changes.clone());
    draft.data.note = reason.map(|reason| required("reason", reason)).transpose()?.map(str::to_owned);
    tx.emit(draft).map(|()| consequences)
}

/// Sets both pointers and the status in one event.
pub fn supersede(tx: &Tx, id: &str, replacement_id: &str) -> Result<()> {
    let changes = supersession(tx, id, replacement_id)?;
    tx.emit(Draft::about(Operation::Supersede, Key::record(id)).target(replacement_id).with(changes))
}

/// The changes to both records by which one replaces the other.
pub fn supersession(tx: &Tx, id: &str, replacement_id: &str) -> Result<Vec<Change>> {
    lookup::record(tx.store(), id)?;
    let replacement = lookup::record(tx.store(), replacement_id)?;
    let mut changes = supersession::retire_existing(tx, [id], replacement_id)?;
    let mut claim = append(Change::update(Kind::Record, replacement_id), &replacement, SUPERSEDES, id.into());
    let mut proposed = replacement.would_supersede();
    if proposed.contains(&id) {
        proposed.retain(|other| *other != id);
        claim = if proposed.is_empty() {
            claim.clear(WOULD_SUPERSEDE)
        } else {
            claim.set(WOULD_SUPERSEDE, proposed)
        };
    }
    if supersession::is_proposal(&replacement) {
        let status = replacement.status();
        tx.note(format!("{id} is superseded now, although the status of {replacement_id} is {status}."));
    }
    changes.push(claim);
    Ok(changes)
}

pub fn answer(tx: &Tx, id: &str, answer: &str) -> Result<Consequences> {
    let (answer, record) = (required("answer", answer)?, lookup::record(tx.store(), id)?);
    if record.status() == Status::Superseded {
        let hint = format!("Answer its replacement, which `fieldbook show {id}` names.");
        return Err(Error::new(Code::InvalidTransition, format!("{id} is superseded"), hint));
    }
    let change = Change::update(Kind::Record, id).stamp(ANSWERED, signature(tx));
    let (change, consequences) = supersession::change_status(tx, &record, Status::Resolved, change)?;
    // An answer is added, so that two branches' answers both stand, unless an open block would take it in.
    let is_open = record_body::is_left_open(record.body());
    let mut body = if is_open { Body::parse(record.body(), &record.source_ids()) } else { Body::default() };
    body.push_section(ANSWER, answer);
    body.notes().iter().for_each(|note| tx.note(note));
    let text = body.to_normal_string();
    let change = if is_open { change.set(BODY, text) } else { change.add_paragraph(BODY, &text) };
    tx.emit(Draft::new(Operation::Answer, change).with(consequences.changes.clone())).map(|()| consequences)
}

/// Adds a verification, and takes the code at the anchors as their new baseline. The inner error is a
/// refusal that has been logged, and so must not undo the write.
pub fn verify(tx: &Tx, id: &str, note: &str) -> Result<Result<Verified>> {
    let (note, record, actor) = (required("note", note)?, lookup::record(tx.store(), id)?, tx.actor());
    let folded = actor.to_lowercase();
    if !is_human(&actor) && record.generated_by().is_some_and(|by| by.to_lowercase() == folded) {
        tx.emit(Draft::about(Operation::VerifyRefused, Key::record(id)).note(note))?;
        return Ok(Err(Error::new(
            Code::SelfVerification,
            format!("{actor} wrote {id}, and so cannot be the one who verifies it"),
            "Leave the check to another agent or to a person. FIELDBOOK_ACTOR says who is calling.",
        )));
    }
    let mut entry = signature(tx);
    entry["note"] = note.into();
    let mut change = append(Change::update(Kind::Record, id), &record, "verified", entry);
    let (mut cited, mut warnings) = compose::baselines(tx, &record.anchors())?;
    warnings
        .extend(tx.checker().results(&record.checks(), |_| false).into_iter().filter_map(Warning::of_check));
    for (label, mut followed) in tx.workspace().followed_lines(&record)? {
        followed.text.take_if(|text| crate::model::secrets::find(text).is_some());
        warnings.retain(
            |warning| !matches!(warning, Warning::UnresolvedAnchor { anchor, .. } if *anchor == label),
        );
        cited.insert(label, followed);
    }
    if !cited.is_empty() {
        // An anchor whose code is gone keeps its baseline, and with it its warning.
        let mut all = record.fields.value(BASELINES).as_object().cloned().unwrap_or_default();
        all.extend(cited.into_iter().map(|(label, cited)| (label, json!(cited))));
        change = change.stamp(BASELINES, all);
    }
    tx.emit(Draft::new(Operation::Verify, change))?;
    Ok(Ok(Verified { concept_id: record.id.clone(), verified: record.verified().len() + 1, warnings }))
}

/// Adds an item to a list. A key that someone left blank holds no list, and is set instead.
fn append(change: Change, record: &Record, key: &str, item: Value) -> Change {
    match record.fields.value(key) {
        Value::Array(_) | Value::Null => change.add(key, [item]),
        _ => change.set(key, [item]),
    }
}
