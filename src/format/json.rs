//! JSON from outside, read within the limits.

use serde_json::Value;

use crate::model::limits::{MAX_DEPTH, MAX_INPUT_BYTES};
use crate::model::{Code, Error, Result};

/// Parses one JSON value. `what` names the input in an error.
pub fn parse(bytes: &[u8], what: &str) -> Result<Value> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(too_large(what));
    }
    let invalid = |cause: &dyn std::fmt::Display| {
        let hint = "Give one JSON object in UTF-8, with double quotes around keys and text.";
        Error::new(Code::InvalidJson, format!("{what} is not valid JSON: {cause}"), hint)
    };
    let text = str::from_utf8(bytes).map_err(|cause| invalid(&cause))?.trim_start_matches('\u{feff}');
    if nests_deeper_than(text, MAX_DEPTH) {
        return Err(too_deep(what));
    }
    serde_json::from_str(text).map_err(|cause| invalid(&cause))
}

pub fn too_large(what: &str) -> Error {
    let hint = "Split it into smaller parts, or keep long text in a file and cite that.";
    Error::new(Code::LimitExceeded, format!("{what} is larger than the limit of 4 MiB"), hint)
}

pub fn too_deep(what: &str) -> Error {
    let message = format!("{what} nests deeper than the limit of {MAX_DEPTH} levels");
    Error::new(Code::LimitExceeded, message, "Flatten it.")
}

/// Counts brackets outside strings, so that no parser has to recurse to find out.
pub fn nests_deeper_than(text: &str, limit: usize) -> bool {
    if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(limit).is_none() {
        return false;
    }
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    text.bytes().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    })
}
