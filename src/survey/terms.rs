//! A codebase's own words, or a subsystem's statement that it has none.

use schemars::JsonSchema;
use serde::Deserialize;

use super::checks;
use super::entry::{Entry, Evidence, Support};
use crate::base::Tx;
use crate::model::{Change, Draft, Kind, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct DefineTerm {
    pub term: String,
    pub gloss: String,
    pub subsystem_id: Option<String>,
    #[serde(flatten)]
    pub support: Support,
}

/// Defines a term or rewords it, and adds to its subsystems and its evidence. New evidence takes the
/// place of any that has drifted. Gives the term.
pub fn define(tx: &Tx, input: &DefineTerm) -> Result<String> {
    let term = checks::label("term", &input.term)?;
    checks::said(&[("gloss", &input.gloss)])?;
    let subsystem_id = checks::subsystem(tx, &input.subsystem_id)?;
    let entry = Entry::citing(tx, &input.support)?;
    let present = tx.store().entity(Kind::Term, term)?;
    let mut change = checks::upsert(Kind::Term, term, present.as_ref());
    match &present {
        None => entry.require_evidence("a new term")?,
        Some(present) if !entry.evidence().is_empty() => {
            let mut kept = Evidence::load(tx, present.fields.texts("evidence_ids"))?;
            if kept.extract_if(.., |old| tx.workspace().judge(&old.cited).state.needs_look()).count() > 0 {
                change = change.stamp("evidence_ids", kept.iter().map(|old| &old.id).collect::<Vec<_>>());
            }
        }
        Some(_) => {}
    }
    let change = change
        .set("gloss", input.gloss.trim())
        .add("subsystem_ids", subsystem_id)
        .add("evidence_ids", entry.evidence_ids());
    let draft = Draft::new(Operation::DefineTerm, entry.signed(change));
    entry.write(draft).map(|()| term.to_owned())
}

#[derive(Deserialize, JsonSchema)]
pub struct DeclineDomainVocabulary {
    pub subsystem_id: String,
    pub reason: String,
    pub ref_sha: Option<String>,
}

pub fn decline(tx: &Tx, input: &DeclineDomainVocabulary) -> Result<()> {
    checks::said(&[("reason", &input.reason)])?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let subsystem = checks::existing(tx, Kind::Subsystem, &input.subsystem_id)?;
    let change =
        Change::update(Kind::Subsystem, subsystem.id).set("vocabulary_declined", input.reason.trim());
    entry.write(Draft::new(Operation::DeclineDomainVocabulary, change))
}
