//! The part of `doctor` that checks the records.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::Base;
use crate::format::escape::one_line;
use crate::model::{Kind, Result, time};
use crate::records::checkup::{self, EXPIRED, Group};

/// How many findings of a group the table shows, and a reply over MCP.
const FINDINGS_SHOWN: usize = 10;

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

pub struct Report {
    pub json: Value,
    pub text: String,
    pub has_expired: bool,
}

/// With `is_brief` the JSON has the first findings of each group only, beside the whole count.
pub fn check(base: &Base, given: &Thresholds, is_brief: bool) -> Result<Report> {
    let (usual, now) = (checkup::Thresholds::default(), base.now());
    let thresholds = checkup::Thresholds {
        expiring_days: given.expiring_days.unwrap_or(usual.expiring_days),
        unverified_days: given.unverified_days.unwrap_or(usual.unverified_days),
        aging_days: given.aging_days.unwrap_or(usual.aging_days),
    };
    let mut groups = checkup::groups(base.store(), now, thresholds)?;
    if is_brief && groups.iter().any(|group| group.count > FINDINGS_SHOWN) {
        groups.iter_mut().for_each(|group| group.findings.truncate(FINDINGS_SHOWN));
        base.note(format!(
            "Each group shows its first {FINDINGS_SHOWN} findings; `fieldbook doctor --json` gives all."
        ));
    }
    let (records, findings) =
        (base.store().total(Kind::Record)?, groups.iter().map(|g| g.count).sum::<usize>());
    let json = json!({
        "bundlePath": base.dir().to_string_lossy(),
        "checkedAt": time::format(now),
        "recordCount": records,
        "thresholds": thresholds,
        "counts": groups.iter().map(|group| (group.check, group.count)).collect::<Value>(),
        "groups": groups,
        "findingCount": findings,
        "healthy": findings == 0,
    });
    let heading = format!("Records in {}: {records}\n", base.dir().display());
    let text = [heading].into_iter().chain(groups.iter().map(describe)).collect();
    Ok(Report {
        json,
        text,
        has_expired: groups.iter().any(|group| group.check == EXPIRED && group.count > 0),
    })
}

fn describe(Group { check, headline, count, findings }: &Group) -> String {
    let mut text = format!("  {check:20} {count:>5}  {headline}\n");
    for finding in findings.iter().take(FINDINGS_SHOWN) {
        text.push_str(&format!("      {}: {}\n", finding.concept_id, one_line(&finding.note)));
    }
    if *count > FINDINGS_SHOWN {
        text.push_str(&format!("      and {} more, which --json lists\n", count - FINDINGS_SHOWN));
    }
    text
}
