//! Tests through the real binary, real git and real SQLite files.

#[cfg(unix)]
mod action;
mod adr;
mod check_docs;
mod checks;
mod commit;
mod concurrency;
mod contests;
mod crashes;
#[cfg(unix)]
mod disks;
mod drift;
mod foreign_bases;
mod foreign_text;
mod frozen;
mod git_moves;
mod guide;
mod hooks;
mod import_notes;
mod install;
mod layers;
mod limits;
mod main_job;
mod mcp;
#[cfg(unix)]
mod neighbours;
mod output_schemas;
mod own_files;
mod polling;
mod portability;
mod records;
mod search;
mod similar;
mod site;
mod soak;
mod store;
mod support;
mod survey;
mod terminal;
mod transcripts;
mod working_copies;
