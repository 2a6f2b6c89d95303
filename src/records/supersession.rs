//! When one record's replacing another takes effect, and when it is undone.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::chains;
use crate::base::Tx;
use crate::model::record::{Record, RecordType, STATUS, SUPERSEDED_BY, SUPERSEDES, Status, WOULD_SUPERSEDE};
use crate::model::{Change, Code, Error, Kind, Result};
use crate::store::Store;

/// What a record's new status did to others.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Consequences {
    /// The records that it replaces, now that it is accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_ids: Vec<String>,
    /// The records that stand again, now that it is rejected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restored_ids: Vec<String>,
    #[serde(skip)]
    pub(super) changes: Vec<Change>,
}

/// Gives `record` a status through `own`. Coming into force, it supersedes what it proposed to. Rejected,
/// it puts back what it replaced, and is left as a proposal to replace that.
pub(super) fn change_status(
    tx: &Tx,
    record: &Record,
    status: Status,
    own: Change,
) -> Result<(Change, Consequences)> {
    let (own, proposed) = (own.set(STATUS, status), record.would_supersede());
    if status.is_in_force() && !proposed.is_empty() {
        let changes = retire_existing(tx, &proposed, &record.id)?;
        let superseded_ids = changes.iter().map(|change| change.id.clone()).collect();
        let own = own.set(SUPERSEDES, union(record.supersedes(), proposed)).clear(WOULD_SUPERSEDE);
        return Ok((own, Consequences { superseded_ids, changes, ..Consequences::default() }));
    }
    if status != Status::Rejected {
        return Ok((own, Consequences::default()));
    }
    // What has replaced this record also replaces its predecessors.
    if tx.store().predecessors(&record.id)?.is_empty()
        || chains::has_live_replacement(tx.store(), &record.id)?
    {
        return Ok((own, Consequences::default()));
    }
    let changes = put_back(tx.store(), &record.id)?;
    let restored = changes.iter().filter(|change| change.set.contains_key(STATUS));
    let restored_ids = restored.map(|change| change.id.clone()).collect();
    Ok((
        as_proposal(tx.store(), record, own)?,
        Consequences { restored_ids, changes, ..Consequences::default() },
    ))
}

/// Adds to `change` that `record` only proposes to replace what it replaces now.
fn as_proposal(store: &Store, record: &Record, change: Change) -> Result<Change> {
    let replaced = store.predecessors(&record.id)?;
    let ids = union(record.would_supersede(), replaced.iter().map(String::as_str).collect());
    Ok(change.clear(SUPERSEDES).set(WOULD_SUPERSEDE, Some(ids).filter(|ids| !ids.is_empty())))
}

fn union<'a>(first: Vec<&'a str>, second: Vec<&'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    first.into_iter().chain(second).filter(|id| seen.insert(*id)).collect()
}

/// The changes to what `rejected` replaces, directly or through records that were rejected before it.
fn put_back(store: &Store, rejected: &str) -> Result<Vec<Change>> {
    let (mut waiting, mut changes) = (vec![rejected.to_owned()], BTreeMap::new());
    while let Some(replacement) = waiting.pop() {
        for id in store.predecessors(&replacement)? {
            let is_new = id != rejected && !changes.contains_key(&id);
            let Some(old) = store.record(&id)?.filter(|_| is_new) else { continue };
            let other = other_replacement(store, &id, rejected)?;
            let is_dead = other.is_none() && old.status() == Status::Rejected;
            let mut change = release(store, &old, other)?;
            if is_dead {
                change = as_proposal(store, &old, change)?;
                waiting.push(id.clone());
            }
            changes.insert(id, change);
        }
    }
    Ok(changes.into_values().collect())
}

/// A direct replacement of `id` through which something stands once `leaving` replaces nothing.
fn other_replacement(store: &Store, id: &str, leaving: &str) -> Result<Option<String>> {
    for (other, _) in store.successors(id)?.into_iter().filter(|(other, _)| other != leaving) {
        // A superseded record on the way to `leaving` is about to be put back.
        let stands = |record: &str, status: Status| {
            Ok(status.standing().is_live()
                || status == Status::Superseded && chains::leads_to(store, record, leaving)?)
        };
        if chains::any_from(store, vec![other.clone()], leaving, stands)? {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

/// Points `old` at `replacement`. Without one it gets back the status that it had.
fn release(store: &Store, old: &Record, replacement: Option<String>) -> Result<Change> {
    let is_restored = replacement.is_none() && old.status() == Status::Superseded;
    let status = is_restored.then(|| earlier_status(store, old)).transpose()?;
    Ok(Change::update(Kind::Record, &old.id).stamp(SUPERSEDED_BY, replacement).set(STATUS, status))
}

/// The status that a record had before it was superseded, or else the one that its type starts with.
fn earlier_status(store: &Store, record: &Record) -> Result<Status> {
    let history = store.history(Kind::Record, &record.id)?;
    let mut statuses = history.steps().iter().rev().filter_map(|step| step.change.set.word(STATUS));
    Ok(statuses.find(|status| *status != Status::Superseded).unwrap_or(initial_status(record)))
}

fn initial_status(record: &Record) -> Status {
    record.type_name().parse().map_or(Status::Accepted, RecordType::initial_status)
}

/// Whether a further record under `supersedes` has to wait until this one is accepted. A type that merely
/// starts as `proposed` or `draft` does not wait.
pub fn is_proposal(record: &Record) -> bool {
    let status = record.status();
    let is_undecided = !status.is_in_force() && status != Status::Superseded;
    is_undecided && (status != initial_status(record) || !record.would_supersede().is_empty())
}

/// Refuses to let `replacement` supersede `id` if that would close a loop.
pub(super) fn check_no_cycle(store: &Store, id: &str, replacement: &str) -> Result<()> {
    if !chains::leads_to(store, replacement, id)? {
        return Ok(());
    }
    let message = match id == replacement {
        true => format!("{id} cannot supersede itself"),
        false => format!("{id} already replaces {replacement}, so this would close a cycle"),
    };
    let hint = "To go back to an earlier position, write it as a new record that supersedes the latest.";
    Err(Error::new(Code::SupersessionCycle, message, hint))
}

/// The changes that mark as superseded those of `ids` that exist. A cycle is refused.
pub(super) fn retire_existing(
    tx: &Tx,
    ids: impl IntoIterator<Item = impl AsRef<str>>,
    replacement: &str,
) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for id in ids {
        let id = id.as_ref();
        check_no_cycle(tx.store(), id, replacement)?;
        if !tx.store().has_record(id)? {
            continue;
        }
        if let Some((rival, _)) = tx.store().successors(id)?.iter().find(|(other, _)| other != replacement) {
            tx.note(format!(
                "{rival} replaces {id} too. Unless both are meant to stand, supersede one with the other."
            ));
        }
        let change = Change::update(Kind::Record, id).set(STATUS, Status::Superseded);
        changes.push(change.stamp(SUPERSEDED_BY, replacement));
    }
    Ok(changes)
}

/// The changes to other records that make `ids` all that `record` supersedes.
pub(super) fn replace_only(tx: &Tx, record: &Record, ids: &[String]) -> Result<Vec<Change>> {
    let (store, mut added) = (tx.store(), Vec::new());
    for id in ids {
        let is_retired = |old: Record| old.status() == Status::Superseded && old.superseded_by().is_some();
        if !record.supersedes().contains(&id.as_str()) || !store.record(id)?.is_some_and(is_retired) {
            added.push(id);
        }
    }
    let mut changes = retire_existing(tx, added, &record.id)?;
    for id in store.predecessors(&record.id)?.iter().filter(|id| !ids.contains(id) && **id != record.id) {
        let Some(old) = store.record(id)? else { continue };
        let other = store.successors(id)?.into_iter().map(|(id, _)| id).find(|id| *id != record.id);
        changes.push(release(store, &old, other)?);
    }
    Ok(changes)
}
