//! What an import of a survey did.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::amanuensis::UnreadableRow;
use crate::model::Kind;

/// What became of an Amanuensis store. The lists speak only of what this run imported.
#[derive(Default, Serialize, JsonSchema)]
pub struct SurveyImported {
    pub counts: Vec<Count>,
    /// How many citations were found at their commits.
    pub checked: usize,
    /// The citations that could not be checked. They are kept, and their drift is `unknown`.
    pub unchecked: Vec<Remark>,
    /// The statuses that Fieldbook's gates do not support.
    pub lowered: Vec<Lowered>,
    /// What else differs from the source, or lacks something there.
    pub remarks: Vec<Remark>,
    /// The rows that were left out.
    pub unreadable: Vec<UnreadableRow>,
    /// The tables that have no counterpart here, with their counts of rows.
    pub not_imported: BTreeMap<String, usize>,
}

/// `in_source` is the sum of the other three.
#[derive(Serialize, JsonSchema)]
pub struct Count {
    pub kind: Kind,
    pub in_source: usize,
    pub imported: usize,
    pub already_here: usize,
    pub unreadable: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Remark {
    pub kind: Kind,
    pub id: String,
    pub reason: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Lowered {
    pub kind: Kind,
    pub id: String,
    pub from: String,
    pub to: String,
    pub reason: String,
}
