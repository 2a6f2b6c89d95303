//! The layout of `import adr` and `import notes`.

use super::style::CAUTION;
use super::{Printer, name, plain, span, word};
use crate::format::escape::one_line;
use crate::records::import::{ImportReport, Imported};
use crate::render::Output;

impl Output for ImportReport {
    fn terminal(&self, out: &mut Printer) {
        let record = |one: &Imported| vec![word(one.status.as_str()), name(&one.concept_id)];
        let skipped = self.skipped.iter().map(|one| vec![name(&one.file), plain(one_line(&one.reason))]);
        let doubts =
            self.warnings.iter().map(|one| vec![name(&one.file), span(CAUTION, one_line(&one.message))]);
        out.section("Imported", |out| out.table(self.imported.iter().map(record).collect()));
        out.section("Updated", |out| out.table(self.updated.iter().map(record).collect()));
        out.section("Skipped", |out| out.table(skipped.collect()));
        out.section("To check", |out| out.table(doubts.collect()));
        out.section("Private, and imported only when you name them", |out| {
            self.private.iter().for_each(|path| out.verbatim(&name(path)));
        });
        out.gap();
        let (imported, updated, unchanged) = (self.imported.len(), self.updated.len(), self.unchanged);
        out.paragraph([plain(format!("{imported} imported, {updated} updated, {unchanged} unchanged."))]);
        if self.dry_run {
            out.paragraph([span(CAUTION, "This was a dry run, so nothing was written.")]);
        }
    }

    fn has_failed(&self) -> bool {
        !self.ok
    }
}
