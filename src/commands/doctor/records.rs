//! The part of `doctor` that checks the records.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::Snapshot;
use crate::model::Result;
use crate::records::checkup::{self, Checkup};
use crate::render::doctor::FINDINGS_SHOWN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Thresholds {
    /// Default 30.
    expiring_days: Option<u32>,
    /// Default 90.
    unverified_days: Option<u32>,
    /// Default 90.
    aging_days: Option<u32>,
}

/// With `is_brief` the JSON has the first findings of each group only, beside the whole count.
pub fn check(base: &Snapshot, given: &Thresholds, is_brief: bool) -> Result<Checkup> {
    let usual = checkup::Thresholds::default();
    let thresholds = checkup::Thresholds {
        expiring_days: given.expiring_days.unwrap_or(usual.expiring_days),
        unverified_days: given.unverified_days.unwrap_or(usual.unverified_days),
        aging_days: given.aging_days.unwrap_or(usual.aging_days),
    };
    let mut checkup = Checkup::of(base, thresholds)?;
    if is_brief && checkup.groups.iter().any(|group| group.count > FINDINGS_SHOWN) {
        checkup.groups.iter_mut().for_each(|group| group.findings.truncate(FINDINGS_SHOWN));
        base.note(format!(
            "Each group shows its first {FINDINGS_SHOWN} findings; `fieldbook doctor --json` gives all."
        ));
    }
    Ok(checkup)
}
