//! A codebase's own words, or a subsystem's statement that it has none.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments;
use super::write::{Support, SurveyWrite};
use crate::base::Tx;
use crate::model::entities::{Subsystem, Term};
use crate::model::{Draft, EntityType, Id, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct DefineTerm {
    pub term: String,
    pub gloss: String,
    pub subsystem_id: Option<Id<Subsystem>>,
    #[serde(flatten)]
    pub support: Support,
}

#[derive(Serialize, JsonSchema)]
pub struct TermDefined {
    pub term: Id<Term>,
}

/// Defines a term or rewords it, and adds to its subsystems and its evidence. New evidence takes the
/// place of any that has drifted.
pub fn define(tx: &Tx, input: &DefineTerm) -> Result<TermDefined> {
    let term = Id::new(arguments::label("term", &input.term)?);
    arguments::require_texts(&[("gloss", &input.gloss)])?;
    let subsystem_id = arguments::optional_id(tx, &input.subsystem_id)?;
    let write = SurveyWrite::citing(tx, &input.support)?;
    let present = tx.store().get(&term)?;
    let mut change = Term::upsert(&term, present.as_ref());
    match &present {
        None => write.require_evidence("a new term")?,
        Some(present) if !write.evidence().is_empty() => {
            let mut kept = tx.store().cited_evidence(&present.evidence_ids)?;
            if kept.extract_if(.., |old| tx.workspace().judge(&old.cited).state.needs_look()).count() > 0 {
                change = change.keep_only_evidence(&kept.into_iter().map(|old| old.id).collect::<Vec<_>>());
            }
        }
        Some(_) => {}
    }
    let change =
        change.gloss(input.gloss.trim()).subsystem_ids(subsystem_id).evidence_ids(write.evidence_ids());
    write.record_signed(Operation::DefineTerm, change).map(|()| TermDefined { term })
}

#[derive(Deserialize, JsonSchema)]
pub struct DeclineDomainVocabulary {
    pub subsystem_id: Id<Subsystem>,
    pub reason: String,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct VocabularyDeclined {
    pub subsystem_id: Id<Subsystem>,
}

pub fn decline(tx: &Tx, input: &DeclineDomainVocabulary) -> Result<VocabularyDeclined> {
    arguments::require_texts(&[("reason", &input.reason)])?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let subsystem = arguments::existing(tx, &input.subsystem_id)?;
    let change = Subsystem::update(&subsystem.id).vocabulary_declined(input.reason.trim());
    write.record(Draft::new(Operation::DeclineDomainVocabulary, change))?;
    Ok(VocabularyDeclined { subsystem_id: input.subsystem_id.clone() })
}
