//! Imports field notes.

use super::importer::{Importer, provenance};
use crate::format::amanuensis::without_commit;
use crate::model::entities::Note;
use crate::model::{EntityType, Id, Result};

pub fn import(importer: &mut Importer) -> Result<()> {
    for row in &importer.survey.notes {
        let id: Id<Note> = importer.derived_id("note", &row.id);
        if importer.count(&id)? {
            importer.push(
                Note::create(&id)
                    .category(&row.category)
                    .observation(&row.observation)
                    .location(row.location.as_deref().map(|location| without_commit(location).0))
                    .follow_up(row.follow_up.as_ref().filter(|follow_up| *follow_up != "open"))
                    .recorded(&provenance(&row.created_at, &row.ref_sha)),
            );
        }
    }
    Ok(())
}
