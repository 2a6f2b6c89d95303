//! The commands that keep knowledge in step with the code.

mod check_docs;
mod export_sarif;
mod import_sarif;
mod reanchor;
mod review;

use std::rc::Rc;

use super::{Context, Definition};
use crate::base::Snapshot;
use crate::model::Result;

pub const COMMANDS: &[Definition] = &[
    Definition::of::<review::Review>(),
    Definition::of::<crate::knowledge::reanchor::Reanchor>(),
    Definition::of::<check_docs::CheckDocs>(),
    Definition::of::<import_sarif::ImportSarif>(),
    Definition::of::<export_sarif::ExportSarif>(),
];

impl Context<'_> {
    /// This call's base as it was at `revision`, or else as it is.
    pub fn base_as_of(&self, revision: Option<&str>) -> Result<Rc<Snapshot>> {
        let base = self.base()?;
        revision.map_or(Ok(base.clone()), |revision| base.as_of(revision.trim()).map(Rc::new))
    }
}
