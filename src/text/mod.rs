//! The only place that knows the file formats.
pub mod managed_block;
