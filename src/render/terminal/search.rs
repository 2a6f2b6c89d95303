//! The layouts of what a search found.

use super::{Printer, plain, records};
use crate::knowledge::records::query::FoundRecord;
use crate::render::ListItem;

impl ListItem for FoundRecord {
    fn terminal(found: &[Self], out: &mut Printer) {
        if found.is_empty() {
            out.paragraph([plain("No record matches. `fieldbook catalog` lists them all.")]);
        }
        for Self { concept_id, title, description, assessment, .. } in found {
            let (title, description) = (title.as_deref(), description.as_deref());
            records::card(out, concept_id, assessment.standing, title, description, &assessment.warnings);
        }
    }
}
