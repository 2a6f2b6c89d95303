//! Imports an Amanuensis survey.
//!
//! Nothing is taken on trust that can be checked: each citation at its commit, each fix in its commit,
//! and each status against its gates. What cannot be checked is kept and marked. What is here already
//! stays as it is, so a second run adds only what is new.

mod carried;
mod checklist;
mod claims;
mod evidence;
mod findings;
mod importer;
mod notes;
mod prose;
mod report;
mod source;
mod subsystems;
mod terms;

pub use importer::AUTHOR;
use importer::Importer;
pub use report::{Remark, SurveyImported};
pub use source::Source;

use crate::base::Tx;
use crate::model::Result;

pub fn import(tx: &Tx, source: &Source) -> Result<SurveyImported> {
    let mut importer = Importer::new(tx, source);
    let statuses = subsystems::import(&mut importer)?;
    subsystems::import_ledger(&mut importer)?;
    evidence::import(&mut importer)?;
    checklist::import(&mut importer)?;
    claims::import(&mut importer)?;
    findings::import(&mut importer)?;
    terms::import(&mut importer)?;
    subsystems::import_seams(&mut importer)?;
    notes::import(&mut importer)?;
    subsystems::raise(&mut importer, statuses)?;
    importer.finish()
}
