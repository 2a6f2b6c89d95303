//! The open findings at their present lines, for a code host to show.

use crate::base::Snapshot;
use crate::code::{DriftState, Location};
use crate::format::sarif::Exported;
use crate::model::Result;
use crate::model::entities::{CitedEvidence, Finding, SurveyItem};
use crate::model::vocabulary::ResolutionState;

/// Worst first.
pub fn open_findings(base: &Snapshot) -> Result<Vec<Exported>> {
    let mut findings = Vec::new();
    for finding in base.store().list::<Finding>()? {
        if finding.state == ResolutionState::Open {
            findings.push((base.store().cited_evidence(finding.judged_evidence())?, finding));
        }
    }
    base.workspace().prepare(findings.iter().flat_map(|(evidence, _)| evidence).map(|one| &one.cited));
    findings.sort_by_key(|(_, finding)| finding.severity);
    let export = |(evidence, finding): (Vec<CitedEvidence>, Finding)| Exported {
        places: places(base, &finding, evidence),
        id: finding.id.into(),
        symptom: finding.symptom,
        root_cause: finding.root_cause,
        severity: finding.severity,
        subsystem_id: finding.subsystem_id.map(String::from),
    };
    Ok(findings.into_iter().map(export).collect())
}

/// Never empty, and with the best place to show the finding first.
fn places(base: &Snapshot, finding: &Finding, evidence: Vec<CitedEvidence>) -> Vec<(Location, DriftState)> {
    let mut places = Vec::new();
    for CitedEvidence { cited, .. } in evidence {
        // Code that is nowhere has no lines, and its old ones would point at something else.
        let drift = base.workspace().judge(&cited);
        let whole_file = Location { file_path: cited.file_path, line_range: None };
        places.push((drift.location.unwrap_or(whole_file), drift.state));
    }
    if places.is_empty() {
        // A host refuses a result that has no place, so the finding's own page is one.
        let page = format!("{}/findings/{}.md", base.workspace().base_path().unwrap_or_default(), finding.id);
        let file_path = page.trim_start_matches('/').to_owned();
        places.push((Location { file_path, line_range: None }, DriftState::Intact));
    }
    places.sort_by_key(|(place, state)| (place.line_range.is_none(), !state.is_fresh()));
    places
}
