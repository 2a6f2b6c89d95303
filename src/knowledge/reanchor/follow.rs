//! Finds the new place of one citation, or says why a call cannot accept it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::notes::{Accepted, Notes};
use crate::base::Tx;
use crate::code::{Citation, Cited, Drift, DriftState, Location};
use crate::model::{Code, Error, Key, Result, Warning, secrets};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reanchor {
    /// Evidence, records, claims or findings; default: all that moved
    #[serde(default)]
    pub ids: Vec<String>,
    /// The new place, for one id; as in add_evidence
    #[schemars(with = "Option<serde_json::Map<String, Value>>")]
    pub citation: Option<Citation>,
    /// Why the knowledge still holds; needed for changed code
    pub note: Option<String>,
    /// A note for each id; these need not be in `ids`
    #[serde(default)]
    pub notes: BTreeMap<String, String>,
    pub ref_sha: Option<String>,
}

impl Reanchor {
    /// The ids in `ids` and in `notes`.
    pub fn named(&self) -> Vec<String> {
        self.ids.iter().chain(self.notes.keys()).cloned().collect()
    }

    /// Whether the call is about all that has moved.
    pub fn names_nothing(&self) -> bool {
        self.ids.is_empty() && self.notes.is_empty()
    }

    /// The note, unless it is blank.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref().map(str::trim).filter(|note| !note.is_empty())
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Reanchored {
    pub reanchored: Vec<Relocation>,
    /// Where no ids were given: what needs a note or a citation, and was left as it is.
    pub in_doubt: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// One citation whose place or text was recorded anew.
#[derive(Serialize, JsonSchema)]
pub struct Relocation {
    pub id: String,
    /// What the drift was.
    pub was: DriftState,
    pub from: Option<Location>,
    pub to: Location,
}

pub struct Follower<'a> {
    pub tx: &'a Tx<'a>,
    pub input: &'a Reanchor,
    pub notes: &'a Notes,
    pub outcome: Reanchored,
    pub accepted: Vec<Accepted>,
    /// The refusals so far, which the call reports together.
    pub errors: Vec<Error>,
}

impl Follower<'_> {
    /// What to keep in place of `old`, if anything is to be recorded.
    pub fn follow(
        &mut self,
        key: &Key,
        old: Option<&Cited>,
        drift: &Drift,
        given: Option<&Citation>,
    ) -> Option<Cited> {
        let id = key.id.as_str();
        // To record a move would also clear the notice of what changed nearby, which nobody has looked at.
        if self.input.names_nothing() && !(drift.state.is_fresh() && drift.nearby_changed.is_empty()) {
            self.list_as_in_doubt(id, drift);
            return None;
        }
        let (mut new, is_same) =
            self.new_place(key, old, drift, given).map_err(|error| self.errors.push(error)).ok()??;
        self.accepted.extend((!is_same).then(|| Accepted { key: key.clone(), place: new.location() }));
        new.text.take_if(|text| secrets::find(text).is_some());
        let step = Relocation {
            id: id.to_owned(),
            was: drift.state,
            from: old.map(Cited::location),
            to: new.location(),
        };
        self.outcome.reanchored.push(step);
        Some(new)
    }

    fn list_as_in_doubt(&mut self, id: &str, drift: &Drift) {
        let store = self.tx.store();
        let is_live = || {
            store.citing(id).is_ok_and(|keys| !keys.is_empty())
                || store.record(id).is_ok_and(|found| found.is_some())
        };
        if drift.state.needs_look() && self.outcome.in_doubt.last().is_none_or(|last| last != id) && is_live()
        {
            self.outcome.in_doubt.push(id.to_owned());
        }
    }

    /// The citation to record, and whether its code is the same as before.
    fn new_place(
        &self,
        key @ Key { id, .. }: &Key,
        old: Option<&Cited>,
        drift: &Drift,
        given: Option<&Citation>,
    ) -> Result<Option<(Cited, bool)>> {
        let workspace = self.tx.workspace();
        let (new, is_same) = match (given, old.zip(drift.location.as_ref())) {
            (Some(citation), _) => {
                let ref_sha = citation.ref_sha.clone().or_else(|| self.input.ref_sha.clone());
                let new = workspace.cite(&Citation { ref_sha, ..citation.clone() })?;
                let is_same = old.is_none_or(|old| old.same_code(&new));
                (new, is_same)
            }
            (None, _) if drift.state == DriftState::Intact && drift.nearby_changed.is_empty() => {
                return Ok(None);
            }
            (None, Some((old, place))) => (workspace.cite_again(old, place)?, drift.state.is_fresh()),
            (None, None) => {
                let (state, reason) = (drift.state, drift.reason.as_deref().unwrap_or_default());
                let candidates: String =
                    drift.candidates.iter().map(|place| format!(" It may be {place}.")).collect();
                let hint = format!("Give its new place as `citation`, or retire the knowledge.{candidates}");
                return Err(Error::new(
                    Code::EvidenceRequired,
                    format!("the code that {id} cites is {state}: {reason}"),
                    hint,
                ));
            }
        };
        if !is_same && self.notes.of(key).is_none() {
            return Err(Error::invalid(
                format!("the code at {} is not what {id} cited, so a `note` is needed", new.location()),
                "Read the code, and say in `note` why the knowledge still holds. If it does not, supersede it.",
            ));
        }
        Ok(Some((new, is_same)))
    }
}
