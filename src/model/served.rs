//! The forms in which a record reaches a reader.

use schemars::JsonSchema;
use serde::Serialize;

use super::Warning;
use super::record::{Record, Standing, estimate_tokens};

/// How far a reader may rely on a record.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Assessment {
    pub standing: Standing,
    /// The heads of its chains. Empty unless it is superseded.
    pub superseded_by: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// A record that is served with its body.
#[derive(Debug)]
pub struct Whole {
    pub record: Record,
    pub assessment: Assessment,
}

/// All that is served of a superseded record, so that its body cannot be taken for the present view.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stub {
    pub concept_id: String,
    pub title: Option<String>,
    pub superseded_by: Vec<String>,
    /// Whether those replacements were all rejected.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nothing_stands: bool,
    pub at: Option<String>,
}

impl Stub {
    pub fn tokens(&self) -> usize {
        estimate_tokens(&serde_json::to_string(self).unwrap_or_default())
    }
}
