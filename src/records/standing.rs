//! How far a reader may rely on a record. Flag, never filter: a record arrives with its warnings.

use jiff::Timestamp;

use super::chains::Chains;
use crate::base::Base;
use crate::code;
use crate::model::record::{FileState, Record, Standing};
pub use crate::model::served::Assessment;
use crate::model::{Result, Warning, time};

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
            Standing::Unsettled => warnings.push(Warning::Unsettled { status: record.status() }),
            Standing::Open => warnings.push(Warning::UnresolvedQuestion),
            Standing::Rejected => warnings.push(Warning::Rejected),
            Standing::Superseded => {
                superseded_by = self.heads(&record.id)?;
                warnings = self.chain_warnings(&record.id)?;
                warnings.push(Warning::Superseded { by: superseded_by.clone() });
            }
        }
        if let Some(date) = record.stale_after().filter(|date| self.is_stale(Some(date))) {
            warnings.push(Warning::Stale { stale_after: date.to_owned() });
        }
        if record.verified().is_empty() {
            warnings.push(Warning::Unverified);
        }
        warnings.extend(Warning::contested(&record.sides));
        warnings.extend(self.base.workspace().record_warning(record));
        warnings.extend(file_warning(record));
        Ok(Assessment { standing, superseded_by, warnings })
    }

    fn chain_warnings(&self, id: &str) -> Result<Vec<Warning>> {
        let ends = self.chains.ends(id)?;
        let mut warnings: Vec<Warning> =
            ends.missing.iter().cloned().map(|missing| Warning::BrokenChain { missing }).collect();
        if !ends.cycle.is_empty() {
            warnings.push(Warning::ChainCycle { through: ends.cycle.iter().cloned().collect() });
        }
        if ends.heads.len() > 1 {
            warnings.push(Warning::ForkedChain { heads: ends.heads.iter().cloned().collect() });
        }
        Ok(warnings)
    }
}

/// Says that the log's version is being served in place of what the record's file holds.
fn file_warning(record: &Record) -> Option<Warning> {
    let file = || format!("{}.md", record.id);
    match record.file_state {
        FileState::Clean | FileState::Working => None,
        FileState::Stale => Some(Warning::StaleFile { file: file() }),
        FileState::Conflicted => Some(Warning::ConflictedFile { file: file() }),
        FileState::Unreadable => Some(Warning::UnreadableFile { file: file() }),
    }
}
