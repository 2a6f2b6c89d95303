//! What one session has been told, and what its edits have put in doubt.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::knowledge::for_file::{JudgedItem, Violation};

/// Items are known by their names, and agents by their ids. The main agent's id is empty.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    agents: BTreeMap<String, Agent>,
    /// For each file, the doubt of the items about it at the last look.
    doubts: BTreeMap<String, BTreeMap<String, usize>>,
    /// The items whose doubt an edit has raised.
    caused: BTreeMap<String, Caused>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    /// The digest of the start-up block that it was given.
    pub start_up_block: Option<String>,
    /// The items that are in its context.
    pub shown: BTreeSet<String>,
    /// The files of tools that began and were not seen to end, as when a shell command fails.
    pub unfinished: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Caused {
    path: String,
    agent: String,
    /// The item's doubt before the first such edit.
    before: usize,
    /// Its doubt when the agent was last told.
    told: usize,
    reminded: BTreeSet<String>,
}

impl Session {
    pub fn agent(&mut self, id: &str) -> &mut Agent {
        self.agents.entry(id.to_owned()).or_default()
    }

    /// Notes how the items about a file stand, and gives the doubt of each at the look before.
    pub fn look_at(&mut self, path: &str, items: &[JudgedItem]) -> BTreeMap<String, usize> {
        let doubts = items.iter().map(|item| (item.name.clone(), item.doubt()));
        let now: BTreeMap<String, usize> = doubts.filter(|(_, doubt)| *doubt > 0).collect();
        self.caused.retain(|name, caused| {
            if caused.path != path && !items.iter().any(|item| item.name == *name) {
                return true;
            }
            let doubt = now.get(name).copied().unwrap_or(0);
            caused.told = caused.told.min(doubt);
            doubt > caused.before
        });
        let before = self.doubts.remove(path).unwrap_or_default();
        self.doubts.extend((!now.is_empty()).then(|| (path.to_owned(), now)));
        before
    }

    /// Of the items about an edited file, those that the edit has put in doubt and that have not been told.
    /// Only the `violations` that the file has a part in are laid to the edit.
    pub fn after_edit(
        &mut self,
        agent: &str,
        path: &str,
        mut items: Vec<JudgedItem>,
        violations: &[Violation],
    ) -> Vec<JudgedItem> {
        let doubts_before = self.look_at(path, &items);
        items.retain_mut(|item| {
            let (before, now) = (doubts_before.get(&item.name).copied().unwrap_or(0), item.doubt());
            let earlier = self.caused.get(&item.name);
            item.keep_violations(violations);
            if now <= before || item.doubt() == 0 || earlier.is_some_and(|caused| now <= caused.told) {
                return false;
            }
            let before = earlier.map_or(before, |caused| caused.before);
            let (path, agent) = (path.to_owned(), agent.to_owned());
            self.caused.insert(
                item.name.clone(),
                Caused { path, agent, before, told: now, reminded: BTreeSet::new() },
            );
            true
        });
        items
    }

    /// The files to look at before `agent` is reminded.
    pub fn files_to_recheck(&self, agent: &str) -> BTreeSet<String> {
        self.caused.values().filter(|caused| caused.is_due(agent)).map(|caused| caused.path.clone()).collect()
    }

    /// Whether `agent` is to be reminded of an item. From now on it is not.
    pub fn take_reminder(&mut self, agent: &str, name: &str) -> bool {
        let due = self.caused.get_mut(name).filter(|caused| caused.is_due(agent));
        due.is_some_and(|caused| caused.reminded.insert(agent.to_owned()))
    }
}

impl Caused {
    /// The main agent answers for the edits of its subagents too.
    fn is_due(&self, agent: &str) -> bool {
        (agent.is_empty() || agent == self.agent) && !self.reminded.contains(agent)
    }
}
