//! What the writes of records did, in a sentence.

use super::{Printer, counted, name, plain, warnings};
use crate::records::change::Verified;
use crate::records::compose::Written;
use crate::records::edit::Edited;
use crate::records::supersession::Consequences;
use crate::render::Output;

fn ids(out: &mut Printer, opening: &str, ids: &[String]) {
    if !ids.is_empty() {
        out.paragraph([plain(opening), name(ids.join(", "))]);
    }
}

pub fn consequences(out: &mut Printer, consequences: &Consequences) {
    ids(out, "It supersedes ", &consequences.superseded_ids);
    ids(out, "That puts back ", &consequences.restored_ids);
}

impl Output for Written {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([plain("Wrote "), name(&self.concept_id)]);
        ids(out, "It supersedes ", &self.superseded_ids);
        ids(out, "Once it is accepted, it supersedes ", &self.would_supersede);
        warnings::write(out, &self.warnings);
    }
}

impl Output for Verified {
    fn terminal(&self, out: &mut Printer) {
        let count = counted(self.verified, "verification");
        out.paragraph([name(&self.concept_id), plain(format!(" now has {count}"))]);
        warnings::write(out, &self.warnings);
    }
}

impl Output for Edited {
    fn terminal(&self, out: &mut Printer) {
        out.labelled([("concept id", name(&self.concept_id)), ("changed", plain(self.changed.join(", ")))]);
        warnings::write(out, &self.warnings);
    }
}
