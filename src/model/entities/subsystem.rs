//! Subsystems, and the ids of what belongs to one.

use super::declare::entity;
use super::{Concern, Edit, Id, LedgerFile, Narrative, SurveyItem, Verdict};
use crate::model::vocabulary::{NarrativeSection, SubsystemStatus};

entity! {
    /// A part of the codebase that is surveyed as one. Its id is a name that can be a file's.
    Subsystem = Subsystem {
        set name: Option<String>,
        set status: SubsystemStatus,
        set scope: Option<String>,
        /// The folders and globs by which files were added to its ledger. The root is `.`.
        add scope_patterns: Vec<String>,
        set purpose: Option<String>,
        set layer: Option<String>,
        set jump_in_reading: Option<String>,
        set priority: Option<i64>,
        set notes: Option<String>,
        /// Why it has no terms of its own.
        set vocabulary_declined: Option<String>,
        stamp deferred_from: Option<SubsystemStatus>,
        stamp ref_sha: Option<String>,
    }
}

impl Subsystem {
    /// The rung that it is on, or was on when it was deferred.
    pub fn highest_rung(&self) -> SubsystemStatus {
        match self.status {
            SubsystemStatus::Deferred => self.deferred_from.unwrap_or(self.status).rung(),
            status => status,
        }
    }
}

impl Edit<Subsystem> {
    /// Drops the patterns that the writer has seen, but for `kept`. What other branches add still stands.
    pub fn keep_only_patterns(self, kept: &[&String]) -> Self {
        self.stamp::<Vec<String>>("scope_patterns", kept)
    }
}

impl SurveyItem for Subsystem {
    fn headline(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

impl Id<Subsystem> {
    /// The id of something that belongs to this subsystem, whose own id holds no colon.
    fn scoped<E>(&self, name: &str) -> Id<E> {
        Id::new(format!("{self}:{name}"))
    }

    pub fn file(&self, path: &str) -> Id<LedgerFile> {
        self.scoped(path)
    }

    pub fn verdict(&self, concern: &Id<Concern>) -> Id<Verdict> {
        self.scoped(concern)
    }

    pub fn narrative(&self, section: NarrativeSection) -> Id<Narrative> {
        self.scoped(section.as_str())
    }
}
