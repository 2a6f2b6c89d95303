//! A project's memory for coding agents and the people who work with them.
//!
//! Agents record decisions, claims and findings. Each write is an event in a log that git carries, every
//! citation is checked against the code, and every answer says when that code has moved on.
//!
//! The library offers what the `fieldbook` command and its MCP server do, by the same names:
//!
//! ```
//! use fieldbook::{Fieldbook, Options};
//! use serde_json::json;
//!
//! # let project = tempfile::tempdir()?;
//! let fieldbook = Fieldbook::open(Options::new(project.path()))?;
//! let input = json!({"slug": "use-sqlite", "title": "Use SQLite", "why": "It needs no server."});
//! fieldbook.call("kb_write_decision", json!({"input": input}))?;
//!
//! let reply = fieldbook.call("kb_query", json!({"text": "why sqlite?"}))?;
//! assert_eq!(reply.json().unwrap()[0]["conceptId"], "decision.use-sqlite");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base;
mod cli;
mod code;
mod commands;
mod docs;
mod format;
mod git;
mod knowledge;
mod mcp;
mod model;
mod platform;
mod records;
mod render;
mod search;
mod setup;
mod store;
mod survey;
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
