//! The mentions in documents that a diff makes stale. They need no base.

use super::diff::Diff;
use super::report::{Cause, FailOn, Review, Unchecked};
use crate::docs::{self, UncheckedDocs};
use crate::model::Result;

impl Diff<'_> {
    /// Fills in `stale_docs`, and adds to `unchecked` what cannot be known of the documents.
    pub(super) fn check_docs(&self, review: &mut Review) -> Result<()> {
        let Some(from) = self.range.from.as_deref().filter(|_| !self.changed.is_empty()) else {
            return Ok(());
        };
        let progress = |work: &str, done, total| self.base.progress(work, done, total);
        let report = docs::made_stale(self.git, from, self.range.to.as_deref(), &progress)?;
        review.stale_docs = report.stale;
        for UncheckedDocs { file, message } in report.unchecked {
            let problem = format!("the diff may make {} stale", file.as_deref().unwrap_or("documents"));
            let unchecked = Unchecked::new(Cause::UnknownDocs, &[FailOn::StaleDocs], problem, message);
            review.unchecked.push(match file {
                Some(file) => unchecked.at(file, None),
                None => unchecked,
            });
        }
        Ok(())
    }
}
