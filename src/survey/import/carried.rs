//! Imports the findings that the source had itself carried from earlier surveys.

use super::findings::FindingIds;
use super::importer::{Importer, provenance};
use crate::model::Result;
use crate::model::vocabulary::CarriedOutcome;
use crate::survey::archived::ArchivedFinding;

pub fn import(importer: &mut Importer, findings: &FindingIds) -> Result<()> {
    let survey = importer.survey;
    for row in &survey.carried {
        let finding = ArchivedFinding::of_carried_row(row);
        let id = finding.carried_id();
        if !importer.count(&id)? {
            continue;
        }
        let mut edit = finding.creation().recorded(&provenance(&row.carried_at, &None));
        if let Some(settled) = survey.outcome_of(row) {
            edit = edit
                .outcome(importer.word::<CarriedOutcome, _>(&id, &Some(settled.outcome.clone())))
                .successor_id(settled.successor_id.as_deref().and_then(|successor| findings.get(successor)))
                .rationale(&settled.rationale);
        }
        importer.push(edit);
    }
    Ok(())
}
