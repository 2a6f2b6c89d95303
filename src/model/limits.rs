//! The bounds on input. Past one of them comes a quick refusal that names it.

/// One request, record file or log line, in bytes.
pub const MAX_INPUT_BYTES: usize = 4 << 20;

/// Levels of nesting in JSON or YAML.
pub const MAX_DEPTH: usize = 64;

/// Cited text kept with one piece of evidence, in bytes. Longer spans keep digests.
pub const MAX_CITED_BYTES: usize = 8 << 10;

/// A source file that is compared or parsed, in bytes.
pub const MAX_SOURCE_BYTES: u64 = 4 << 20;

/// An analyser's report that is imported, in bytes.
pub const MAX_SARIF_BYTES: u64 = 64 << 20;

/// A listing over MCP when no `limit` is given, in bytes.
pub const LISTING_BYTES: usize = 24_000;

/// How deeply a JSON value nests. A scalar has depth 0.
pub fn depth(value: &serde_json::Value) -> usize {
    use serde_json::Value::{Array, Object};
    match value {
        Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
