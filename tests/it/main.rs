//! Tests through the real binary, real git and real SQLite files.
#![allow(dead_code)]

mod commit;
mod drift;
mod guide;
mod install;
mod main_job;
mod mcp;
mod site;
mod store;
mod records;
mod support;
mod survey;
