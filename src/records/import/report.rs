//! What an import did.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::record::Status;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct ImportReport {
    /// False if something could not be brought in.
    pub ok: bool,
    /// True if nothing was written.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    pub imported: Vec<Imported>,
    pub updated: Vec<Imported>,
    pub unchanged: usize,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<ImportWarning>,
    /// Notes that git does not share. They are imported only when they are named.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub private: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub concept_id: String,
    pub file: String,
    pub status: Status,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ImportWarning {
    pub kind: &'static str,
    pub file: String,
    pub message: String,
}

impl ImportWarning {
    pub(super) fn new(kind: &'static str, file: &str, message: String) -> Self {
        Self { kind, file: file.to_owned(), message }
    }
}
