//! The only place that knows the file formats.
