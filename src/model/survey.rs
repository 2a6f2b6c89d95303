//! Untyped readers, until the site reads typed entities.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::vocabulary::{
    ChallengeOutcome, ClaimState, FileClassification, FileStanding, ResolutionState, Severity,
    SubsystemStatus,
};
use super::{Fields, Kind};

/// The fields that list evidence ids, in any kind of entity.
pub const EVIDENCE_FIELDS: [&str; 4] =
    ["evidence_ids", "closing_evidence_ids", "fix_evidence_ids", "verification_evidence_ids"];

/// The id of something that belongs to one subsystem. A subsystem's id holds no colon.
pub fn scoped_id(subsystem_id: &str, name: &str) -> String {
    format!("{subsystem_id}:{name}")
}

/// One attempt to disprove a claim or a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    pub challenge: String,
    pub outcome: ChallengeOutcome,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence_ids: Vec<String>,
    pub at: String,
    pub by: String,
}

/// One step in a finding's life after it was filed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The state that the step left the finding in.
    pub state: ResolutionState,
    pub note: String,
    /// Whether the step reopened a fix that had been verified.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regression: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence_ids: Vec<String>,
    pub at: String,
    pub by: String,
}

/// The change that is said to fix a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// Absent if the change was not committed when it was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha: Option<String>,
    pub at: String,
    pub files: Vec<FixedFile>,
}

/// Enough of one file's change to know it again after a squash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedFile {
    pub file_path: String,
    /// The blobs before and after the change; absent where there was no such file.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Runs of lines that the file has only with the fix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub present: Vec<String>,
    /// Runs of lines that the file has only without it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<String>,
}

// A value that this release cannot read is taken as the one that promises least.

pub fn subsystem_status(subsystem: &Fields) -> SubsystemStatus {
    subsystem.word("status").unwrap_or(SubsystemStatus::Unmapped)
}

pub fn classification(file: &Fields) -> FileClassification {
    file.word("classification").unwrap_or(FileClassification::Candidate)
}

pub fn claim_state(claim: &Fields) -> ClaimState {
    claim.word("state").unwrap_or(ClaimState::Current)
}

pub fn finding_state(finding: &Fields) -> ResolutionState {
    finding.word("state").unwrap_or(ResolutionState::Open)
}

pub fn severity(finding: &Fields) -> Option<Severity> {
    finding.word("severity")
}

pub fn challenges(claim_or_finding: &Fields) -> Vec<Challenge> {
    entries(claim_or_finding, "challenges")
}

pub fn resolutions(finding: &Fields) -> Vec<Resolution> {
    entries(finding, "resolutions")
}

/// How often a verified fix has been reopened.
pub fn regressions(finding: &Fields) -> usize {
    resolutions(finding).iter().filter(|step| step.regression).count()
}

fn entries<T: DeserializeOwned>(fields: &Fields, list: &str) -> Vec<T> {
    fields.list(list).iter().filter_map(|entry| T::deserialize(entry).ok()).collect()
}

/// The evidence whose drift puts this knowledge in doubt. Closed knowledge has none, and a fixed
/// finding rests on its fix and verification alone.
pub fn judged_evidence(kind: Kind, fields: &Fields) -> Vec<&str> {
    match kind {
        Kind::Finding if finding_state(fields).is_fixed() => {
            [fields.texts("fix_evidence_ids"), fields.texts("verification_evidence_ids")].concat()
        }
        Kind::Finding if finding_state(fields) == ResolutionState::RuledOut => Vec::new(),
        Kind::Claim if claim_state(fields) != ClaimState::Current => Vec::new(),
        Kind::Note if fields.text("follow_up").is_some() => Vec::new(),
        Kind::Finding | Kind::Claim | Kind::Note | Kind::Disposition | Kind::Term => {
            fields.texts("evidence_ids")
        }
        _ => Vec::new(),
    }
}

/// As [`row_standing`], where this clone may be unable to say what the tree has.
pub fn standing_or_unknown<E>(
    classification: FileClassification,
    examined_blob: Option<&str>,
    present_blob: Result<Option<String>, E>,
) -> FileStanding {
    match present_blob {
        Ok(blob) => row_standing(classification, examined_blob, blob.as_deref()),
        Err(_) if classification.is_exempt() => FileStanding::Excluded,
        Err(_) => FileStanding::Unknown,
    }
}

/// The standing of one ledger row, given the blob that the tree now has at its path.
fn row_standing(
    classification: FileClassification,
    examined_blob: Option<&str>,
    present_blob: Option<&str>,
) -> FileStanding {
    match classification {
        exempt if exempt.is_exempt() => FileStanding::Excluded,
        _ if present_blob.is_none() => FileStanding::Absent,
        FileClassification::Examined if examined_blob == present_blob => FileStanding::Examined,
        FileClassification::Examined => FileStanding::ExaminedStale,
        _ => FileStanding::ScopedUnread,
    }
}

/// The standing of a file whose owners give it these, and the one whose authority it has.
pub fn joint_standing(owners: &[FileStanding]) -> (FileStanding, FileStanding) {
    let weakest = owners.iter().copied().min().unwrap_or(FileStanding::Unledgered);
    (if owners.iter().all(|owner| *owner == weakest) { weakest } else { FileStanding::Mixed }, weakest)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_finding_is_judged_by_what_it_now_rests_on() {
        let judged = |state: &str| {
            let finding = json!({"state": state, "evidence_ids": ["seen"], "fix_evidence_ids": ["fix"]});
            judged_evidence(Kind::Finding, &serde_json::from_value(finding).unwrap()).join(",")
        };
        assert_eq!(judged("open"), "seen");
        assert_eq!(judged("from-a-later-release"), "seen");
        assert_eq!(judged("verified-fixed"), "fix");
        assert_eq!(judged("ruled-out"), "");
    }

    #[test]
    fn owners_that_differ_give_the_weakest_authority() {
        use FileStanding::{Examined, Mixed, ScopedUnread, Unledgered};
        assert_eq!(joint_standing(&[]), (Unledgered, Unledgered));
        assert_eq!(joint_standing(&[Examined, Examined]), (Examined, Examined));
        assert_eq!(joint_standing(&[Examined, ScopedUnread]), (Mixed, ScopedUnread));
    }
}
