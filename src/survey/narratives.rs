//! Prose: the sections of a subsystem, and the overview of the whole project.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments;
use super::write::SurveyWrite;
use crate::base::Tx;
use crate::model::entities::{Narrative, Subsystem};
use crate::model::vocabulary::NarrativeSection;
use crate::model::{Edit, EntityType, Error, Id, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct RecordNarrative {
    /// Omit for the overview
    pub subsystem_id: Option<Id<Subsystem>>,
    pub section: NarrativeSection,
    pub body: String,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct NarrativeRecorded {
    /// Null for the overview.
    pub subsystem_id: Option<Id<Subsystem>>,
    pub section: NarrativeSection,
}

/// Replaces one section of a subsystem's prose, or the overview.
pub fn record(tx: &Tx, input: &RecordNarrative) -> Result<NarrativeRecorded> {
    arguments::require_texts(&[("body", &input.body)])?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let (subsystem_id, section) = (arguments::optional_id(tx, &input.subsystem_id)?, input.section);
    match (&subsystem_id, section) {
        // The operation has a name of its own, so that a release without overviews says that it cannot read one.
        (None, NarrativeSection::Overview) => {
            write.record_signed(Operation::RecordOverview, overview(tx, &input.body)?)?
        }
        (Some(_), NarrativeSection::Overview) => {
            let hint = "Leave `subsystem_id` out, or write the subsystem's `structure`.";
            return Err(Error::invalid(
                "the overview is of the whole project, and belongs to no subsystem",
                hint,
            ));
        }
        (None, _) => {
            let hint =
                "Call again with `subsystem_id`, or with the section `overview` for the whole project.";
            return Err(Error::invalid(
                format!("`subsystem_id` is missing, and `{section}` is a section of a subsystem"),
                hint,
            ));
        }
        (Some(subsystem), _) => {
            let edit =
                replacement(tx, &subsystem.narrative(section), section, &input.body)?.subsystem_id(subsystem);
            write.record_signed(Operation::RecordNarrative, edit)?;
        }
    }
    Ok(NarrativeRecorded { subsystem_id, section })
}

/// The change for an [`Operation::RecordOverview`].
pub fn overview(tx: &Tx, body: &str) -> Result<Edit<Narrative>> {
    replacement(tx, &Narrative::overview_id(), NarrativeSection::Overview, body)
}

fn replacement(
    tx: &Tx,
    id: &Id<Narrative>,
    section: NarrativeSection,
    body: &str,
) -> Result<Edit<Narrative>> {
    Ok(Narrative::upsert(id, tx.store().get(id)?.as_ref()).section(section).body(body.trim()))
}
