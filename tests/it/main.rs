//! Tests through the real binary, real git and real SQLite files.
#![allow(dead_code)]

mod adr;
mod commit;
mod concurrency;
mod contests;
mod crashes;
mod disks;
mod drift;
mod foreign_text;
mod frozen;
mod git_moves;
mod foreign_bases;
mod guide;
mod install;
mod limits;
mod main_job;
mod mcp;
mod records;
mod site;
mod soak;
mod store;
mod support;
mod survey;
mod search;
mod site;
mod store;
mod support;
mod terminal;
mod working_copies;
