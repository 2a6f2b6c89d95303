//! Tests through the real binary, real git and real SQLite files.
#![allow(dead_code)]

mod commit;
mod drift;
mod guide;
mod install;
mod main_job;
mod mcp;
mod records;
mod site;
mod store;
mod support;
mod survey;
