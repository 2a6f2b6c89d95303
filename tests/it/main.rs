//! Tests through the real binary, real git and real SQLite files.

mod adr;
mod commit;
mod concurrency;
mod contests;
mod crashes;
mod disks;
mod drift;
mod foreign_bases;
mod foreign_text;
mod frozen;
mod git_moves;
mod guide;
mod install;
mod layers;
mod limits;
mod main_job;
mod mcp;
mod records;
mod search;
mod site;
mod soak;
mod store;
mod support;
mod survey;
mod terminal;
mod working_copies;
