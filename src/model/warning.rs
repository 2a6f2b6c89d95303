//! The reasons why an item may not be relied on. An item is served with its warnings, never withheld.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Side;
use super::check::{CheckResult, CheckState};
use super::cited::{Drift, DriftState, Location};
use super::link::TypedLink;
use super::record::Status;
use super::words::words;

/// A reason to doubt a record or a survey item, or something that a write could not check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Warning {
    /// The record is a draft or a proposal.
    Unsettled { status: Status },
    /// Someone still has to answer or close the record.
    UnresolvedQuestion,
    /// The record was turned down.
    Rejected,
    /// Other records now stand in its place.
    Superseded { by: Vec<String> },
    /// A replacement is named and does not exist.
    BrokenChain { missing: String },
    /// The record's replacements form a loop.
    ChainCycle { through: Vec<String> },
    /// The record has several replacements, and none replaces the others.
    ForkedChain { heads: Vec<String> },
    /// It is superseded, and these replacements were rejected, so that no record stands in its place.
    NothingStands { rejected: Vec<String> },
    /// It supersedes these records once it is accepted.
    WouldSupersede { records: Vec<String> },
    /// It stands until one of these proposals is accepted.
    ReplacementProposed { by: Vec<String> },
    /// Records on which it depends, by a typed link, no longer hold.
    BrokenDependency { dependencies: Vec<BrokenDependency> },
    /// The date until which the record was to hold has passed.
    Stale { stale_after: String },
    /// Nobody has verified the record.
    Unverified,
    /// Two branches changed the item in different ways.
    Contested { sides: Vec<Side> },
    /// One of the item's checks fails.
    Violated(CheckResult),
    /// One of the item's checks cannot be evaluated.
    CheckUnknown(CheckResult),
    /// Code that the item cites has changed or is gone.
    Drifted { citations: Vec<DoubtedCitation> },
    /// Code that the item cites cannot be compared.
    DriftUnknown { citations: Vec<DoubtedCitation> },
    /// The cited lines stand, but this definition, which holds them or which they name, has changed.
    NearbyChanged { name: String, file: String },
    /// The record's file holds an earlier state, so the log's version is served.
    StaleFile { file: String },
    /// The record's file has conflict markers, so the log's version is served.
    ConflictedFile { file: String },
    /// The record's file cannot be parsed, so the log's version is served.
    UnreadableFile { file: String },
    /// The item is a party to these open contradictions.
    Contradicted { contradictions: Vec<String> },
    /// A merge left all these claims current for one key.
    ForkedKey { claims: Vec<String> },
    /// The finding was reopened after a verified fix, and is not closed.
    Regression,
    /// The item was imported without any evidence, so nothing shows whether it still holds.
    NoEvidence,
    /// From a write: an anchor points at no code, so it is not watched.
    UnresolvedAnchor { anchor: String, reason: String, hint: String },
    /// From `reanchor`: one note accepted changes to `count` unrelated pieces of code, among them `places`.
    SharedNote { note: String, count: usize, places: Vec<String> },
    /// From a write: it names a record that does not exist.
    MissingRecord {
        concept_id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hint: Option<String>,
    },
}

/// A citation whose code is not known to be as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DoubtedCitation {
    /// The id of the evidence, or the label of the anchor.
    pub id: String,
    pub drift: DriftState,
    /// Where the code is now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Why there is no location.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The commit that changed the code, in `why`, `show` and `get_survey`. Absent while the change is uncommitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_in: Option<String>,
}

/// A record on which another depends, and what has become of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BrokenDependency {
    pub concept_id: String,
    pub state: Breakage,
    /// The link that makes it a dependency.
    pub via: TypedLink,
}

words! {
    /// Why a record can no longer be depended on.
    Breakage {
        Superseded = "superseded",
        Rejected = "rejected",
        Violated = "violated",
    }
}

impl std::fmt::Display for BrokenDependency {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.concept_id, self.state)
    }
}

impl Warning {
    /// The warning for an item with these sides, unless it has none.
    pub fn contested(sides: &[Side]) -> Option<Self> {
        (!sides.is_empty()).then(|| Self::Contested { sides: sides.to_vec() })
    }

    /// The warning for an item that rests on these citations, each under its evidence id or anchor
    /// label: `drifted` if any needs another look, else `drift-unknown` if any cannot be compared.
    pub fn of_drift<'a>(drifts: impl IntoIterator<Item = (String, &'a Drift)>) -> Option<Self> {
        let doubted = |(id, drift): (String, &Drift)| DoubtedCitation {
            id,
            drift: drift.state,
            location: drift.location.clone(),
            reason: drift.reason.clone().filter(|_| drift.location.is_none()),
            changed_in: None,
        };
        let citations: Vec<_> =
            drifts.into_iter().filter(|(_, drift)| !drift.state.is_fresh()).map(doubted).collect();
        if citations.iter().any(|citation| citation.drift.needs_look()) {
            Some(Self::Drifted { citations })
        } else {
            (!citations.is_empty()).then_some(Self::DriftUnknown { citations })
        }
    }

    /// The warning for a check, unless it holds.
    pub fn of_check(result: CheckResult) -> Option<Self> {
        match result.state {
            CheckState::Holds => None,
            CheckState::Violated => Some(Self::Violated(result)),
            CheckState::Unknown => Some(Self::CheckUnknown(result)),
        }
    }

    /// One notice for each definition that has changed near any of these citations.
    pub fn of_nearby<'a>(drifts: impl IntoIterator<Item = &'a Drift>) -> Vec<Self> {
        let mut notices = Vec::new();
        for drift in drifts {
            let Some(place) = &drift.location else { continue };
            for name in &drift.nearby_changed {
                let notice = Self::NearbyChanged { name: name.clone(), file: place.file_path.clone() };
                if !notices.contains(&notice) {
                    notices.push(notice);
                }
            }
        }
        notices
    }

    /// The `kind` of its JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unsettled { .. } => "unsettled",
            Self::UnresolvedQuestion => "unresolved-question",
            Self::Rejected => "rejected",
            Self::Superseded { .. } => "superseded",
            Self::BrokenChain { .. } => "broken-chain",
            Self::ChainCycle { .. } => "chain-cycle",
            Self::ForkedChain { .. } => "forked-chain",
            Self::NothingStands { .. } => "nothing-stands",
            Self::WouldSupersede { .. } => "would-supersede",
            Self::ReplacementProposed { .. } => "replacement-proposed",
            Self::BrokenDependency { .. } => "broken-dependency",
            Self::Stale { .. } => "stale",
            Self::Unverified => "unverified",
            Self::Contested { .. } => "contested",
            Self::Violated(_) => "violated",
            Self::CheckUnknown(_) => "check-unknown",
            Self::Drifted { .. } => "drifted",
            Self::DriftUnknown { .. } => "drift-unknown",
            Self::NearbyChanged { .. } => "nearby-changed",
            Self::StaleFile { .. } => "stale-file",
            Self::ConflictedFile { .. } => "conflicted-file",
            Self::UnreadableFile { .. } => "unreadable-file",
            Self::Contradicted { .. } => "contradicted",
            Self::ForkedKey { .. } => "forked-key",
            Self::Regression => "regression",
            Self::NoEvidence => "no-evidence",
            Self::UnresolvedAnchor { .. } => "unresolved-anchor",
            Self::SharedNote { .. } => "shared-note",
            Self::MissingRecord { .. } => "missing-record",
        }
    }

    /// Whether it says no more than the standing that is shown beside it, or is true of most records.
    /// Pages for people leave such a warning out.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::Unsettled { .. } | Self::UnresolvedQuestion | Self::Rejected | Self::Unverified)
    }

    /// Whether what the item says may well be wrong now.
    pub fn is_severe(&self) -> bool {
        matches!(self, Self::Violated(_) | Self::Drifted { .. } | Self::Contested { .. })
    }

    /// What it means, for people. Ids and paths stand in it as they are, so each surface escapes it.
    pub fn sentence(&self) -> String {
        let cited = |citations: &[DoubtedCitation]| {
            citations.iter().map(DoubtedCitation::describe).collect::<Vec<_>>().join(", ")
        };
        match self {
            Self::Unsettled { status } => format!("It is not settled: its status is {status}."),
            Self::UnresolvedQuestion => "Someone still has to answer or close it.".to_owned(),
            Self::Rejected => "It was considered and turned down.".to_owned(),
            Self::Superseded { by } if by.is_empty() => "Superseded, and nothing replaces it.".to_owned(),
            Self::Superseded { by } => format!("Superseded by {}", by.join(", ")),
            Self::BrokenChain { missing } => format!("Its replacement {missing} does not exist."),
            Self::ChainCycle { through } => {
                format!("Its replacements form a loop through {}", through.join(", "))
            }
            Self::ForkedChain { heads } => format!("It has more than one replacement: {}", heads.join(", ")),
            Self::Stale { stale_after } => {
                format!("Stale since {stale_after}: check it before relying on it.")
            }
            Self::NothingStands { rejected } => {
                format!("Nothing stands in its place: {} was rejected.", rejected.join(", "))
            }
            Self::WouldSupersede { records } => format!(
                "It supersedes {} only once it is accepted with `fieldbook status`.",
                records.join(", ")
            ),
            Self::ReplacementProposed { by } => {
                format!("It stands, but a replacement is proposed: {}", by.join(", "))
            }
            Self::BrokenDependency { dependencies } => {
                let each: Vec<String> = dependencies.iter().map(BrokenDependency::to_string).collect();
                format!("It depends on what no longer holds: {}", each.join(", "))
            }
            Self::Unverified => "Nobody has verified it.".to_owned(),
            Self::Contested { .. } => {
                "Contested. Choose with `fieldbook resolve <id> --side <event>`:".to_owned()
            }
            Self::Violated(result) => format!("Violated: {result}"),
            Self::CheckUnknown(result) => {
                format!(
                    "A check cannot be evaluated: {result}. {}",
                    result.hint.as_deref().unwrap_or_default()
                )
            }
            Self::Drifted { citations } => format!("The code has moved on: {}", cited(citations)),
            Self::DriftUnknown { citations } => format!("The code cannot be compared: {}", cited(citations)),
            Self::NearbyChanged { name, file } => {
                format!("The cited lines stand, but {name} has changed in {file}.")
            }
            Self::StaleFile { file } => {
                format!("{file} holds an earlier state; `fieldbook sync` rewrites it.")
            }
            Self::ConflictedFile { file } => {
                format!("{file} has conflict markers; `fieldbook sync` mends it.")
            }
            Self::UnreadableFile { file } => format!("{file} cannot be read; `fieldbook validate` says why."),
            Self::Contradicted { contradictions } => {
                format!("Another item contradicts it: {}", contradictions.join(", "))
            }
            Self::ForkedKey { claims } => format!("Several claims share its key: {}", claims.join(", ")),
            Self::NoEvidence => "It cites no code, so nothing shows whether it still holds.".to_owned(),
            Self::Regression => "It was fixed once, and is back.".to_owned(),
            Self::UnresolvedAnchor { anchor, reason, hint } => {
                format!("The anchor {anchor} is not watched: {reason}. {hint}")
            }
            Self::SharedNote { count, places, .. } => format!(
                "One note accepted changes to {count} unrelated pieces of code: {}. Read each, and give it its own in `notes`.",
                places.join(", ")
            ),
            Self::MissingRecord { concept_id, hint: None } => format!("There is no record {concept_id}."),
            Self::MissingRecord { concept_id, hint: Some(hint) } => {
                format!("There is no record {concept_id}. {hint}")
            }
        }
    }
}

impl DoubtedCitation {
    /// Its place, or else its id, with its drift.
    fn describe(&self) -> String {
        let place = self.location.as_ref().map_or_else(|| self.id.clone(), Location::to_string);
        let commit = self.changed_in.as_ref().map(|commit| format!(" in {commit:.10}")).unwrap_or_default();
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        format!("{place} ({}{commit}{reason})", self.drift)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn kind_is_the_tag_of_the_json() {
        let schema = json!(schemars::schema_for!(Warning));
        for variant in schema["oneOf"].as_array().unwrap() {
            let kind = &variant["properties"]["kind"]["const"];
            let any = json!({
                "kind": kind, "status": "draft", "by": [], "missing": "", "through": [], "heads": [],
                "staleAfter": "", "sides": [], "citations": [], "file": "", "contradictions": [],
                "claims": [], "rejected": [], "dependencies": [], "records": [], "name": "", "note": "", "count": 0, "places": [], "anchor": "", "reason": "", "hint": "", "conceptId": "",
                "state": "unknown",
            });
            assert_eq!(Warning::deserialize(any).unwrap().kind(), kind);
        }
    }
}
