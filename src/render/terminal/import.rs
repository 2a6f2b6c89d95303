//! The layout of `import adr`.

use super::style::CAUTION;
use super::{Printer, name, plain, span, word};
use crate::format::escape::one_line;
use crate::records::import::{ImportReport, ImportedAdr};
use crate::render::Output;

impl Output for ImportReport {
    fn terminal(&self, out: &mut Printer) {
        let decision = |adr: &ImportedAdr| vec![word(adr.status.as_str()), name(&adr.concept_id)];
        let skipped = self.skipped.iter().map(|one| vec![name(&one.file), plain(one_line(&one.reason))]);
        let doubts =
            self.warnings.iter().map(|one| vec![name(&one.file), span(CAUTION, one_line(&one.message))]);
        out.section("Imported", |out| out.table(self.imported.iter().map(decision).collect()));
        out.section("Updated", |out| out.table(self.updated.iter().map(decision).collect()));
        out.section("Skipped", |out| out.table(skipped.collect()));
        out.section("To check", |out| out.table(doubts.collect()));
        out.gap();
        let (imported, updated, unchanged) = (self.imported.len(), self.updated.len(), self.unchanged);
        out.paragraph([plain(format!("{imported} imported, {updated} updated, {unchanged} unchanged."))]);
    }

    fn has_failed(&self) -> bool {
        !self.ok
    }
}
