//! A project's memory for coding agents and the people who work with them.
#![allow(dead_code, unused_imports)]

mod base;
mod cli;
mod code;
mod commands;
mod git;
mod mcp;
mod model;
mod records;
mod setup;
mod store;
mod survey;
mod text;
mod view;

pub use cli::run_command_line;
pub use commands::{Fieldbook, Options, Reply};
pub use model::{Code, Error, Result};

/// Asserts that a generated file is up to date, and says so. Under `scripts/regenerate` it writes the
/// file instead, and gives false.
#[cfg(test)]
fn assert_generated(path: &str, text: &str) -> bool {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let is_current = std::fs::read_to_string(&file).is_ok_and(|found| found == text);
    if !is_current && std::env::var_os("FIELDBOOK_REGENERATE").is_some() {
        std::fs::write(file, text).unwrap();
        return false;
    }
    assert!(is_current, "{path} is out of date: run scripts/regenerate");
    true
}
