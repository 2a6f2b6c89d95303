//! Tests through the real binary, real git and real SQLite files.
#![allow(dead_code)]

mod commit;
mod drift;
mod main_job;
mod mcp;
mod store;
mod support;
