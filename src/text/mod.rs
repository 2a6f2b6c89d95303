//! The only place that knows the file formats.

pub mod config;
pub mod adr;
pub mod encoding;
pub mod escape;
mod fences;
pub mod index_page;
pub mod links;
pub mod managed_block;
pub mod record_file;
pub mod secrets;
pub mod terms;
