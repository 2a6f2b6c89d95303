//! The outputs of the SARIF import and export.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Output;
use crate::survey::sarif::SarifImport;

/// A SARIF 2.1.0 log, in the shape of that standard's schema.
#[derive(Serialize, JsonSchema)]
pub struct SarifLog(pub Value);

impl Output for SarifLog {}

impl Output for SarifImport {
    fn notes(&self) -> Vec<String> {
        let skipped = self.skipped.first().map(|first| {
            format!(
                "{} result(s) could not be cited; the first because {}.",
                self.skipped.len(),
                first.reason
            )
        });
        skipped.into_iter().chain(self.warnings.iter().map(|warning| warning.message.clone())).collect()
    }

    fn has_failed(&self) -> bool {
        !self.ok
    }
}
