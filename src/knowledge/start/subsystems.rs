//! Proposes subsystems: the parts of the code that the survey has not taken on, the most changed first.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::parts::{Part, divide};
use crate::base::Snapshot;
use crate::model::entities::Subsystem;
use crate::model::{Result, ids};
use crate::survey::next_step::NextStep;

/// How far back changes are counted.
const COMMITS: usize = 500;

/// At most `limit` steps of this `kind`, each with the call that names one subsystem.
pub fn proposed_subsystems(base: &Snapshot, kind: &'static str, limit: usize) -> Result<Vec<NextStep>> {
    let (workspace, subsystems) = (base.workspace(), base.store().list::<Subsystem>()?);
    let (files, ledger) = (workspace.files()?, base.store().ledger_under("")?);
    let ledgered: HashSet<&str> = ledger.iter().map(|row| row.file_path.as_str()).collect();
    let mut parts = divide(&files);
    parts.retain(|part| {
        let is_named = subsystems.iter().any(|subsystem| subsystem.scope == Some(part.pattern()));
        !is_named && !part.files.iter().any(|path| ledgered.contains(path))
    });
    let commits = match workspace.git().zip(workspace.revision()?) {
        Some((git, head)) if !parts.is_empty() => git.recently_changed_paths(&head, COMMITS)?,
        _ => Vec::new(),
    };
    let changes = changes_of(&parts, &commits);
    let mut ranked: Vec<(Part, usize)> = parts.into_iter().zip(changes).collect();
    ranked.sort_by_key(|(part, changes)| Reverse((*changes, part.files.len())));

    let mut taken: HashSet<String> = subsystems.iter().map(|subsystem| subsystem.id.to_lowercase()).collect();
    let first_priority =
        subsystems.iter().filter_map(|subsystem| subsystem.priority).max().unwrap_or(0).saturating_add(1);
    let step = |(rank, (part, changes)): (i64, (Part, usize))| {
        let (id, pattern) = (free_id(&part, &mut taken), part.pattern());
        let what = match (part.folder, part.is_shallow, part.is_package) {
            ("", ..) => "the top folder".to_owned(),
            (folder, true, _) => format!("the top of {folder}"),
            (folder, _, true) => format!("the package {folder}"),
            (folder, ..) => format!("the folder {folder}"),
        };
        let size =
            format!("{} file{} of code", part.files.len(), if part.files.len() == 1 { "" } else { "s" });
        let history = if commits.len() > 1 {
            format!(", changed in {changes} of the last {} commits", commits.len())
        } else {
            String::new()
        };
        let name = part.names().next().unwrap_or(&id);
        let priority = first_priority.saturating_add(rank);
        let call = json!({"id": id, "name": name, "scope": pattern, "priority": priority, "purpose": "<what it is for>"});
        NextStep::new(kind, format!("{what} could be a subsystem: {size}{history}"), "upsert_subsystem", call)
    };
    Ok((0..).zip(ranked).take(limit).map(step).collect())
}

/// For each part, how many of the commits changed one of its files.
fn changes_of(parts: &[Part], commits: &[Vec<String>]) -> Vec<usize> {
    let owned =
        parts.iter().enumerate().flat_map(|(index, part)| part.files.iter().map(move |path| (*path, index)));
    let (owners, mut changes): (HashMap<&str, usize>, _) = (owned.collect(), vec![0; parts.len()]);
    for paths in commits {
        let touched: HashSet<&usize> = paths.iter().filter_map(|path| owners.get(path.as_str())).collect();
        touched.into_iter().for_each(|index| changes[*index] += 1);
    }
    changes
}

/// The folder's name, with as much of its path, or else a number, as it takes to be free.
fn free_id(part: &Part, taken: &mut HashSet<String>) -> String {
    let mut candidates: Vec<String> = Vec::new();
    for name in part.names().take(3) {
        let longer = ids::slugify(&format!("{name} {}", candidates.last().map_or("", String::as_str)));
        candidates.extend(ids::is_name(&longer).then_some(longer));
    }
    let first = candidates.first().cloned().unwrap_or_else(|| "core".to_owned());
    let numbered = (2..).map(|number| format!("{first:.90}-{number}"));
    let mut all = candidates.into_iter().chain([first.clone()]).chain(numbered);
    all.find(|id| taken.insert(id.clone())).unwrap_or_default()
}
