//! The only place that knows the file formats.

pub mod adr;
pub mod amanuensis;
pub mod copy_names;
pub mod dates;
pub mod escape;
mod fences;
pub mod gitattributes;
pub mod hook;
pub mod index_page;
pub mod json;
pub mod links;
pub mod log;
pub mod managed_block;
pub mod mentions;
pub mod notes;
pub mod pages;
pub mod period;
pub mod pin_manifest;
pub mod record_body;
pub mod record_file;
pub mod sarif;
pub mod tokenizer;

pub use crate::model::encoding;
