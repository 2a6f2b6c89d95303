//! What is wrong with the records as written. Fieldbook's own writes seldom cause any of it; edits by
//! hand and merges do.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::chains::Chains;
use crate::code::Checker;
use crate::model::link::Rel;
use crate::model::record::{ASSUMPTION, Record, RecordType, STATUS, Status, Summary};
use crate::model::{Error, Result, offenders, time};
use crate::store::{RecordFilter, Ref, RefKind, Store};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RecordProblem")]
pub struct Problem {
    pub check: &'static str,
    pub concept_id: String,
    pub note: String,
}

fn problem(check: &'static str, id: &str, note: impl Into<String>) -> Problem {
    Problem { check, concept_id: id.to_owned(), note: note.into() }
}

/// Every problem, by id.
pub fn validate(store: &Store) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (id, _, fault) in store.unserved_files()? {
        let note = fault.map(|fault| format!("{id}.md:{}: {}", fault.line, fault.reason));
        problems.extend(note.map(|note| problem("unreadable", &id, note)));
    }
    store.each_record(|record| {
        problems.extend(own_problems(&record));
        problems.extend(link_problems(store, &record)?);
        problems.extend(proposal_problems(store, &record)?);
        Ok(())
    })?;
    problems.extend(supersession_problems(store, &store.summaries(RecordFilter::default())?)?);
    problems.sort_by(|a, b| a.concept_id.cmp(&b.concept_id));
    Ok(problems)
}

fn own_problems(record: &Record) -> impl Iterator<Item = Problem> {
    let (fields, type_name) = (&record.fields, record.type_name());
    let is_unknown_status = fields.contains_key(STATUS) && fields.word::<Status>(STATUS).is_none();
    let is_sourced_guess = fields.flag(ASSUMPTION) && !fields.list("sources").is_empty();
    let checks = record.checks();
    let faults =
        checks.iter().filter_map(|check| check.map_err(Error::clone).and_then(Checker::validate).err());
    let faults: Vec<_> = faults.map(|error| ("checks", Some(format!("{error}. {}", error.hint())))).collect();
    let no_date = record.stale_after().filter(|date| time::parse(date).is_none());
    [
        (
            "type",
            type_name
                .parse::<RecordType>()
                .err()
                .map(|()| format!("{type_name:?} is none of the twelve types")),
        ),
        (
            "status",
            is_unknown_status.then(|| format!("{} is no status, and reads as draft", fields.value(STATUS))),
        ),
        ("stale_after", no_date.map(|date| format!("{date:?} is no date, so the record never goes stale"))),
        (
            "assumption",
            is_sourced_guess.then(|| "it is marked as an assumption, yet it has sources".to_owned()),
        ),
    ]
    .into_iter()
    .chain(faults)
    .filter_map(|(check, note)| Some(problem(check, &record.id, note?)))
}

fn link_problems(store: &Store, record: &Record) -> Result<Vec<Problem>> {
    let (id, mut problems) = (&record.id, Vec::new());
    for [target, rel] in record.written_links() {
        let flaw = match target {
            "" => Some("one of its links has no target".to_owned()),
            _ if target == id => Some("it links to itself".to_owned()),
            _ => (!store.has_record(target)?).then(|| format!("it links to {target}, which does not exist")),
        };
        problems.extend(flaw.map(|note| problem("link_target", id, note)));
        if !target.is_empty() && rel.parse::<Rel>().is_err() {
            let known = Rel::ALL.iter().map(|rel| rel.as_str()).collect::<Vec<_>>().join(", ");
            let flaw = if rel.is_empty() { "no rel".to_owned() } else { format!("the unknown rel {rel:?}") };
            problems.push(problem(
                "link_rel",
                id,
                format!("its link to {target} has {flaw}; use one of {known}"),
            ));
        }
    }
    Ok(problems)
}

/// What a live record would supersede must exist, and is superseded by the time the record is in force.
/// An edit of its file, or another tool, can accept it without that.
fn proposal_problems(store: &Store, record: &Record) -> Result<Vec<Problem>> {
    let (id, status, mut problems) = (&record.id, record.status(), Vec::new());
    for old in record.would_supersede().into_iter().filter(|_| status.standing().is_live()) {
        let note = if !store.has_record(old)? {
            format!("it would supersede {old}, which does not exist")
        } else if status.is_in_force() {
            format!(
                "it is {status}, but has not superseded {old}; `fieldbook status {id} {status}` does that"
            )
        } else {
            continue;
        };
        problems.push(problem("supersedes", id, note));
    }
    Ok(problems)
}

/// Where the two pointers and the statuses disagree, and each cycle once.
pub(super) fn supersession_problems(store: &Store, summaries: &[Summary]) -> Result<Vec<Problem>> {
    let statuses: HashMap<&str, Status> = summaries.iter().map(|one| (one.id.as_str(), one.status)).collect();
    let (forward, backward) = (store.refs(RefKind::SupersededBy)?, store.refs(RefKind::Supersedes)?);
    let pointing: HashSet<&String> = forward.iter().map(|pointer| &pointer.from).collect();
    let claims: HashSet<_> = backward.iter().map(|claim| (&claim.from, &claim.target)).collect();
    let mut problems = Vec::new();
    for old in summaries.iter().filter(|old| old.status == Status::Superseded && !pointing.contains(&old.id))
    {
        problems.push(problem("superseded_by", &old.id, "it is superseded, and names no replacement"));
    }
    for Ref { from, target, .. } in &forward {
        if !statuses.contains_key(target.as_str()) {
            problems.push(problem("superseded_by", from, format!("its replacement {target} does not exist")));
        } else if !claims.contains(&(target, from)) {
            problems.push(problem("backlink", from, format!("{target} does not list it under supersedes")));
        }
    }
    for Ref { from, target, .. } in &backward {
        let flaw = match statuses.get(target.as_str()) {
            Some(Status::Superseded | Status::Rejected) => continue,
            _ if statuses.get(from.as_str()) == Some(&Status::Rejected) => continue,
            Some(status) => format!("is {status}"),
            None => "does not exist".to_owned(),
        };
        problems.push(problem("supersedes", from, format!("it supersedes {target}, which {flaw}")));
    }

    let (chains, mut reported) = (Chains::new(store), HashSet::new());
    for old in summaries.iter().filter(|old| old.status == Status::Superseded) {
        if let Some(rejected) = chains.dead_ends(&old.id)?.first() {
            let note = format!(
                "nothing stands in its place, since {rejected} is rejected; `fieldbook status {rejected} rejected` puts back what that replaced"
            );
            problems.push(problem("nothing_stands", &old.id, note));
        }
    }
    for id in forward.iter().map(|pointer| &pointer.from).chain(backward.iter().map(|claim| &claim.target)) {
        let ends = chains.ends(id)?;
        if ends.cycle.contains(id) && !reported.contains(id) {
            let through: Vec<&String> = ends.cycle.iter().collect();
            problems.push(problem(
                "cycle",
                id,
                format!("supersession loops through {}", offenders(&through)),
            ));
            reported.extend(through.into_iter().cloned());
        }
    }
    Ok(problems)
}
