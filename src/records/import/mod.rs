//! Records from the files of other tools.
//!
//! The text is kept word for word. A later run compares each field with what the last one imported, so it
//! brings in what changed in the source and leaves what changed in the record.

pub mod adr;
pub mod notes;
mod report;
mod source_file;
mod update;

pub use report::{ImportReport, Imported};
