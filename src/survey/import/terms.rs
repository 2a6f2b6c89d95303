//! Imports terms.

use super::importer::{Importer, paragraphs, provenance};
use super::{evidence, subsystems};
use crate::format::amanuensis::{Reference, grouped};
use crate::model::entities::Term;
use crate::model::{EntityType, Id, Result};

pub fn import(importer: &mut Importer) -> Result<()> {
    let survey = importer.survey;
    let scopes = grouped(&survey.term_scopes, |scope| &scope.term);
    for row in &survey.terms {
        let id = Id::<Term>::new(&row.term);
        if !importer.count(&id)? {
            continue;
        }
        let scoped = scopes.get(&row.term).into_iter().flatten().map(|scope| &scope.subsystem_id);
        let owners = row.subsystem_id.iter().chain(scoped).map(|name| subsystems::named(importer, name));
        let owners = owners.collect::<Result<Vec<_>>>()?;
        let recorded = provenance(&row.created_at, &row.ref_sha);
        let (cited, prose) = match row.first_seen.as_deref().and_then(Reference::parse) {
            Some(reference) => (evidence::of_reference(importer, &reference, &recorded, None)?, None),
            None => {
                importer.remark(&id, "it has no evidence");
                (Vec::new(), row.first_seen.as_ref().map(|text| format!("First seen: {text}")))
            }
        };
        importer.push(
            Term::create(&id)
                .gloss(paragraphs([row.gloss.clone(), row.expansion.clone(), prose]))
                .subsystem_ids(owners)
                .evidence_ids(cited.into_iter().map(|evidence| evidence.id))
                .recorded(&recorded),
        );
    }
    Ok(())
}
