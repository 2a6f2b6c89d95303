//! The open findings at their present lines, for a code host to show.

use crate::base::Base;
use crate::code::{DriftState, Location};
use crate::format::sarif::Exported;
use crate::model::survey::{finding_state, judged_evidence, severity};
use crate::model::vocabulary::ResolutionState;
use crate::model::{Entity, Kind, Result};
use crate::survey::entry::Evidence;

/// Worst first.
pub fn open_findings(base: &Base) -> Result<Vec<Exported>> {
    let mut findings = Vec::new();
    for Entity { id, fields, .. } in base.store().entities(Kind::Finding)? {
        if finding_state(&fields) == ResolutionState::Open {
            findings.push((Evidence::load(base, judged_evidence(Kind::Finding, &fields))?, id, fields));
        }
    }
    base.workspace().prepare(findings.iter().flat_map(|(evidence, ..)| evidence).map(|one| &one.cited));
    let mut exported = Vec::new();
    for (evidence, id, fields) in findings {
        let mut places = Vec::new();
        for Evidence { cited, .. } in evidence {
            // Code that is nowhere has no lines, and its old ones would point at something else.
            let drift = base.workspace().judge(&cited);
            places.push((
                drift.location.unwrap_or(Location { file_path: cited.file_path, line_range: None }),
                drift.state,
            ));
        }
        if places.is_empty() {
            // A host refuses a result that has no place, so the finding's own page is one.
            let file_path = format!("{}/findings/{id}.md", base.workspace().base_path().unwrap_or_default());
            let file_path = file_path.trim_start_matches('/').to_owned();
            places.push((Location { file_path, line_range: None }, DriftState::Intact));
        }
        places.sort_by_key(|(place, state)| (place.line_range.is_none(), !state.is_fresh()));
        exported.push(Exported {
            id,
            symptom: fields.str("symptom").to_owned(),
            root_cause: fields.str("root_cause").to_owned(),
            severity: severity(&fields),
            subsystem_id: fields.text("subsystem_id").map(str::to_owned),
            places,
        });
    }
    exported.sort_by_key(|finding| finding.severity);
    Ok(exported)
}
