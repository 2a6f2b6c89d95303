//! What Fieldbook reads of an Amanuensis store: its rows, and its ways of naming code.
//!
//! A field is a column, read as text. An `Option` is a column that may be NULL or blank, or that only some
//! versions of the store have.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::cited::LineRange;
use crate::model::vocabulary::{FindingStatus, ResolutionState};

/// The rows of a store, each table in the order in which it was written.
#[derive(Default)]
pub struct Survey {
    /// What tells this store from any other.
    pub generation: String,
    pub subsystems: Vec<Subsystem>,
    pub explanations: Vec<Explanation>,
    pub narratives: Vec<Narrative>,
    pub artifacts: Vec<Artifact>,
    pub kept_artifacts: Vec<KeptArtifact>,
    pub artifact_withdrawals: Vec<ArtifactWithdrawal>,
    pub declinations: Vec<Declination>,
    pub files: Vec<File>,
    pub concerns: Vec<Concern>,
    pub dispositions: Vec<Disposition>,
    pub disposition_evidence: Vec<DispositionEvidence>,
    pub evidence: Vec<Evidence>,
    pub claims: Vec<Claim>,
    pub claim_evidence: Vec<ClaimEvidence>,
    pub validity_events: Vec<ValidityEvent>,
    pub supersessions: Vec<Supersession>,
    pub challenges: Vec<Challenge>,
    pub findings: Vec<Finding>,
    pub finding_evidence: Vec<FindingEvidence>,
    pub resolutions: Vec<Resolution>,
    pub contradictions: Vec<Contradiction>,
    pub contradiction_resolutions: Vec<ContradictionResolution>,
    pub carried: Vec<Carried>,
    pub carried_outcomes: Vec<CarriedOutcome>,
    pub seams: Vec<Seam>,
    pub terms: Vec<Term>,
    pub term_scopes: Vec<TermScope>,
    pub notes: Vec<Note>,
    /// How many rows each table that was read has, by SQLite's count.
    pub rows_read: BTreeMap<String, usize>,
    /// The same for the other tables that are not empty.
    pub rows_not_read: BTreeMap<String, usize>,
    pub unreadable: Vec<UnreadableRow>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct UnreadableRow {
    pub table: String,
    /// Its place in the table, from 1.
    pub row: usize,
    pub reason: String,
}

/// The rows of one table.
pub trait Table: serde::de::DeserializeOwned {
    const NAME: &str;
}

/// Declares each table with the columns that a row cannot do without, and then the others.
macro_rules! tables {
    ($($type:ident = $name:literal { $($needed:ident),* ; $($optional:ident),* })*) => {$(
        #[derive(Clone, Deserialize)]
        pub struct $type {
            $(pub $needed: String,)*
            $(pub $optional: Option<String>,)*
        }

        impl Table for $type {
            const NAME: &str = $name;
        }
    )*};
}

tables! {
    Identity = "store_identity" { store_generation; }
    GitState = "git_state" { ; onboarding_sha }
    Subsystem = "subsystems" { id; name, status, layer, scope, jump_in_reading, notes, priority, created_at }
    Explanation = "explanations" { subject_type, subject_id, slot, disposition, body; ref_sha, recorded_at }
    Artifact = "artifacts" { path, kind; subsystem_id, ref_sha, written_at }
    KeptArtifact = "imported_artifacts" { path, kind, body; subsystem_id, registered_ref_sha, written_at }
    ArtifactWithdrawal = "imported_artifact_withdrawals" { path; }
    Narrative = "narratives" { subject_type, subject_id, section, disposition, body; topic, ref_sha, recorded_at }
    Declination = "vocabulary_declinations" { subsystem_id, reason; }
    File = "file_ledger" { subsystem_id, file_path; why_in_scope, classification, ref_sha }
    Concern = "concerns" { code; category, probe, notes, status, merged_into, discovered_at }
    Disposition = "dispositions" {
        subsystem_id, concern_code;
        classification, evidence, evidence_quality, linchpin_dependent, rationale, pass_type, ref_sha, assessed_at
    }
    DispositionEvidence = "disposition_evidence" { subsystem_id, concern_code, evidence_id; }
    Evidence = "evidence" { id, file_path; symbol, line_range, ref_sha, kind, excerpt, note, collected_at }
    Claim = "claims" {
        claim_id;
        claim_key, subject_type, subject_id, statement, epistemic_kind, asserted_at_sha, valid_until_sha, created_at
    }
    ClaimEvidence = "claim_evidence" { claim_id, evidence_id; role }
    ValidityEvent = "claim_validity_events" { claim_id, event_type; reason, evidence_id }
    Supersession = "claim_supersessions" { predecessor_claim_id, successor_claim_id; rationale, evidence_id }
    Challenge = "claim_challenge_outcomes" { claim_id, outcome, challenge; created_at }
    Finding = "findings" {
        finding_id;
        subsystem_id, symptom, root_cause, severity, status, fix_location, primary_files, business_context,
        ref_sha, created_at
    }
    FindingEvidence = "finding_evidence" { finding_id, evidence_id; role }
    Resolution = "finding_resolution_events" {
        finding_id, resolution_state; fix_location, fix_sha, evidence_id, rationale, recorded_at
    }
    Contradiction = "contradictions" { id, finding_a, finding_b; conflict_type, resolution, scope_note, detected_at }
    ContradictionResolution = "contradiction_resolution_events" { contradiction_id; evidence_id, rationale }
    Carried = "carried_findings" {
        carried_id, archived_finding_id, archived_store_id;
        subsystem_id, severity, symptom, root_cause, archived_resolution, primary_files, carried_at
    }
    CarriedOutcome = "carried_finding_outcomes" { carried_id, outcome; successor_id, rationale }
    Seam = "seams" {
        id, party_a, party_b;
        shared_object, shared_object_kind, a_reads, a_writes, b_reads, b_writes, ordering_assumption, cardinality,
        staleness_tolerance, schema_owner, notes, created_at
    }
    Term = "vocabulary" { term; gloss, expansion, subsystem_id, first_seen, ref_sha, created_at }
    TermScope = "vocabulary_scopes" { term, subsystem_id; }
    Note = "field_notes" { id, observation; category, location, follow_up, ref_sha, created_at }
}

impl Finding {
    /// The state after its last step, or else that of its status, which is all that an early store has.
    pub fn state(&self, history: &[&Resolution]) -> ResolutionState {
        match history.last() {
            Some(step) => step.resolution_state.parse().ok(),
            None => self.status.as_ref().and_then(|status| status.parse().ok()).map(FindingStatus::state),
        }
        .unwrap_or(ResolutionState::Open)
    }
}

impl Survey {
    /// The outcome that stands for a carried finding.
    pub fn outcome_of(&self, carried: &Carried) -> Option<&CarriedOutcome> {
        self.carried_outcomes.iter().rfind(|outcome| outcome.carried_id == carried.carried_id)
    }
}

/// A place in the code, written `file[:symbol|:lines][@commit]`.
#[derive(Debug, PartialEq)]
pub struct Reference<'a> {
    pub file_path: &'a str,
    pub symbol: Option<&'a str>,
    pub lines: Option<&'a str>,
    pub commit: Option<&'a str>,
}

impl<'a> Reference<'a> {
    /// `None` for prose, which these columns hold too.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (place, commit) = without_commit(text.trim());
        let (file_path, part) =
            place.split_once(':').map_or((place, None), |(path, part)| (path, Some(part.trim())));
        let is_path =
            file_path.trim_end_matches('.').contains(['/', '.']) && !file_path.contains(char::is_whitespace);
        let lines = part.filter(|part| line_ranges(part).is_some());
        let symbol = part.filter(|part| lines.is_none() && !part.is_empty());
        (!file_path.is_empty() && (is_path || commit.is_some())).then_some(Self {
            file_path,
            symbol,
            lines,
            commit,
        })
    }
}

/// The text before `@commit`, and the commit.
pub fn without_commit(text: &str) -> (&str, Option<&str>) {
    text.rsplit_once('@')
        .filter(|(_, commit)| is_commit_id(commit))
        .map_or((text, None), |(place, commit)| (place, Some(commit)))
}

/// Whether `text` can name only one commit. A name such as `HEAD` meant another when it was written.
pub fn is_commit_id(text: &str) -> bool {
    (4..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The items of a column that lists references: a JSON array, or text with `;` or line breaks between them.
pub fn listed(text: &str) -> Vec<String> {
    serde_json::from_str(text).unwrap_or_else(|_| {
        text.split([';', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    })
}

/// The ranges of a list such as `1-2,4`. `None` unless each part is one.
pub fn line_ranges(text: &str) -> Option<Vec<LineRange>> {
    text.split(',').map(|part| part.replace('–', "-").parse().ok()).collect()
}

/// The rows that belong to each value of a column, in their order.
pub fn grouped<'a, R, K: Ord>(rows: &'a [R], key: impl Fn(&'a R) -> K) -> BTreeMap<K, Vec<&'a R>> {
    let mut groups: BTreeMap<K, Vec<&R>> = BTreeMap::new();
    rows.iter().for_each(|row| groups.entry(key(row)).or_default().push(row));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_is_told_from_prose() {
        let parts = |text| Reference::parse(text).map(|it| (it.file_path, it.symbol, it.lines, it.commit));
        assert_eq!(
            parts("src/a.rs:Cache::get@ab12cd3"),
            Some(("src/a.rs", Some("Cache::get"), None, Some("ab12cd3")))
        );
        assert_eq!(parts("web/@types/a.ts:1-2,4"), Some(("web/@types/a.ts", None, Some("1-2,4"), None)));
        assert_eq!(parts("Makefile@ab12cd3"), Some(("Makefile", None, None, Some("ab12cd3"))));
        for prose in ["B-02", "See the lock in a.rs", "None.", "", "@ab12cd3"] {
            assert_eq!(parts(prose), None, "{prose}");
        }
    }

    #[test]
    fn a_list_of_ranges_is_read_whole_or_not_at_all() {
        assert_eq!(line_ranges("1-2, L4"), Some(vec![LineRange::new(1, 2), LineRange::new(4, 4)]));
        assert_eq!(line_ranges("1-2,end"), None);
    }
}
