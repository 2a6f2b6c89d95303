//! The operations that an event can record.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::record::Status;

const SET_STATUS: &str = "status:";

macro_rules! operations {
    ($($variant:ident = $name:literal,)*) => {
        /// What an event did. It is stored and served as its name.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
        #[serde(from = "String", into = "String")]
        #[schemars(with = "String", inline)]
        pub enum Operation {
            $($variant,)*
            /// Holds the whole name, `status:<status>`. The status may be one that only a later release knows.
            SetStatus(String),
            /// One of a later release or of another tool. Its line is kept, and is not applied.
            Unknown(String),
        }

        impl From<&str> for Operation {
            fn from(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    _ if name.starts_with(SET_STATUS) => Self::SetStatus(name.to_owned()),
                    _ => Self::Unknown(name.to_owned()),
                }
            }
        }

        impl Operation {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::SetStatus(name) | Self::Unknown(name) => name,
                }
            }
        }
    };
}

operations! {
    Write = "write",
    Overwrite = "overwrite",
    Adopt = "adopt",
    Edit = "edit",
    Supersede = "supersede",
    Answer = "answer",
    Verify = "verify",
    VerifyRefused = "verify:refused",
    Resolve = "resolve",
    Reanchor = "reanchor",
    Import = "import",
    StartSession = "start_session",
    EndSession = "end_session",
    UpsertSubsystem = "upsert_subsystem",
    UpdateSubsystemStatus = "update_subsystem_status",
    ResetSubsystem = "reset_subsystem",
    AddFilesToScope = "add_files_to_scope",
    UpdateFileClassification = "update_file_classification",
    SeedConcerns = "seed_concerns",
    AddConcern = "add_concern",
    RetireConcern = "retire_concern",
    SetDisposition = "set_disposition",
    AddEvidence = "add_evidence",
    AddClaim = "add_claim",
    SupersedeClaim = "supersede_claim",
    InvalidateClaim = "invalidate_claim",
    RecordChallenge = "record_challenge",
    AddFinding = "add_finding",
    UpdateFindingStatus = "update_finding_status",
    VerifyFindingFix = "verify_finding_fix",
    UpsertSeam = "upsert_seam",
    DefineTerm = "define_term",
    DeclineDomainVocabulary = "decline_domain_vocabulary",
    RecordNarrative = "record_narrative",
    RecordOverview = "record_overview",
    AddFieldNote = "add_field_note",
    ResolveFieldNote = "resolve_field_note",
    AddContradiction = "add_contradiction",
    AddRecordContradiction = "add_contradiction:record",
    ResolveContradiction = "resolve_contradiction",
    DetectChanges = "detect_changes",
    DetectChangesRows = "detect_changes:rows",
    CarryFindings = "carry_findings",
    RecordCarriedOutcome = "record_carried_outcome",
}

impl Operation {
    pub fn set_status(status: Status) -> Self {
        Self::SetStatus(format!("{SET_STATUS}{status}"))
    }

    /// Whether this release applies it.
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown(_))
    }

    /// The status in which it leaves its record, if it sets one.
    pub fn status_after(&self) -> Option<Status> {
        match self {
            Self::Supersede => Some(Status::Superseded),
            Self::Answer => Some(Status::Resolved),
            Self::SetStatus(name) => name.strip_prefix(SET_STATUS)?.parse().ok(),
            _ => None,
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl From<String> for Operation {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<Operation> for String {
    fn from(operation: Operation) -> Self {
        operation.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_written_as_it_was_read() {
        let names =
            [("detect_changes:rows", true), ("status:parked", true), ("teleport", false), ("Write", false)];
        for (name, is_known) in names {
            let operation: Operation = serde_json::from_value(name.into()).unwrap();
            assert_eq!(operation.is_known(), is_known, "{name}");
            assert_eq!(serde_json::to_value(operation).unwrap(), name);
        }
    }
}
