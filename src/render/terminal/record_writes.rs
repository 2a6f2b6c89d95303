//! What the writes of records did, in a sentence.

use super::{Printer, counted, name, plain, warnings};
use crate::records::change::Verified;
use crate::records::compose::Written;
use crate::records::edit::Edited;
use crate::render::Output;

impl Output for Written {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([plain("Wrote "), name(&self.concept_id)]);
        if !self.superseded_ids.is_empty() {
            out.paragraph([plain("It supersedes "), name(self.superseded_ids.join(", "))]);
        }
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
