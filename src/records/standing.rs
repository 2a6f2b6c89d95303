//! How far a reader may rely on a record. Flag, never filter: a record arrives with its warnings.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::chains::Chains;
use crate::base::Base;
use crate::code;
use crate::model::record::{FileState, Record, Standing};
pub use crate::model::served::Assessment;
use crate::model::{Result, time};

/// Assesses one record or many against the whole base. Keep one for a call: it remembers its walks.
pub struct Standings<'a> {
    base: &'a Base,
    now: Timestamp,
    chains: Chains<'a>,
}

impl<'a> Standings<'a> {
    pub fn new(base: &'a Base) -> Self {
        Self { base, now: base.now(), chains: Chains::new(base.store()) }
    }

    /// The records that now stand in the place of `id`, sorted.
    pub fn heads(&self, id: &str) -> Result<Vec<String>> {
        Ok(self.chains.ends(id)?.heads.iter().cloned().collect())
    }

    pub fn is_stale(&self, stale_after: Option<&str>) -> bool {
        stale_after.is_some_and(|date| time::has_passed(date, self.now))
    }

    /// Reads the code behind these records' anchors on all cores, ahead of assessing them.
    pub fn prepare<'r>(&self, records: impl IntoIterator<Item = &'r Record>) {
        let live = records.into_iter().filter(|record| record.standing().is_live());
        let cited: Vec<_> = live.flat_map(code::baselines_of).filter_map(|(_, cited)| cited).collect();
        self.base.workspace().prepare(&cited);
    }

    pub fn assess(&self, record: &Record) -> Result<Assessment> {
        let (standing, mut superseded_by, mut warnings) = (record.standing(), Vec::new(), Vec::new());
        match standing {
            Standing::Current => {}
            Standing::Unsettled => warnings.push(json!({"kind": "unsettled", "status": record.status()})),
            Standing::Open => warnings.push(json!({"kind": "unresolved-question"})),
            Standing::Rejected => warnings.push(json!({"kind": "rejected"})),
            Standing::Superseded => {
                superseded_by = self.heads(&record.id)?;
                warnings = self.chain_warnings(&record.id)?;
                warnings.push(json!({"kind": "superseded", "by": superseded_by}));
            }
        }
        if self.is_stale(record.stale_after()) {
            warnings.push(json!({"kind": "stale", "staleAfter": record.stale_after()}));
        }
        if record.verified().is_empty() {
            warnings.push(json!({"kind": "unverified"}));
        }
        if !record.sides.is_empty() {
            warnings.push(json!({"kind": "contested", "sides": record.sides}));
        }
        warnings.extend(self.base.workspace().record_warning(record));
        warnings.extend(file_warning(record));
        Ok(Assessment { standing, superseded_by, warnings })
    }

    fn chain_warnings(&self, id: &str) -> Result<Vec<Value>> {
        let ends = self.chains.ends(id)?;
        let mut warnings: Vec<Value> =
            ends.missing.iter().map(|missing| json!({"kind": "broken-chain", "missing": missing})).collect();
        if !ends.cycle.is_empty() {
            warnings.push(json!({"kind": "chain-cycle", "through": ends.cycle}));
        }
        if ends.heads.len() > 1 {
            warnings.push(json!({"kind": "forked-chain", "heads": ends.heads}));
        }
        Ok(warnings)
    }
}

/// Says that the log's version is being served in place of what the record's file holds.
fn file_warning(record: &Record) -> Option<Value> {
    let kind = match record.file_state {
        FileState::Clean | FileState::Working => return None,
        FileState::Stale => "stale-file",
        FileState::Conflicted => "conflicted-file",
        FileState::Unreadable => "unreadable-file",
    };
    Some(json!({"kind": kind, "file": format!("{}.md", record.id)}))
}
