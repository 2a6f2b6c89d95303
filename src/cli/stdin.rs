//! Arguments that come as JSON on stdin.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};

use super::output;
use crate::commands::{Definition, Stdin};
use crate::format::{encoding, json};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::stdio;

/// How long a command that needs no input waits to see whether some is coming. A shell's pipe has a
/// writer that may be slow; a socket is how a host such as Node.js leaves stdin open and unused.
const PIPE_TIMEOUT: Duration = Duration::from_secs(5);
const SOCKET_TIMEOUT: Duration = Duration::from_millis(250);

fn is_input_coming() -> bool {
    let is_pipe = stdio::is_stdin_a_pipe();
    let is_coming = stdio::wait_for_stdin(if is_pipe { PIPE_TIMEOUT } else { SOCKET_TIMEOUT });
    if is_pipe && !is_coming {
        output::diagnostic(
            "note",
            "Nothing came on stdin in 5 s, so the defaults apply. `< /dev/null` saves the wait.",
        );
    }
    is_coming
}

/// Adds to `arguments` what stdin gives, and says whether it gave anything.
pub fn complete(definition: &Definition, arguments: &mut Map<String, Value>) -> Result<bool> {
    match definition.spec.stdin {
        Stdin::Unused => Ok(false),
        Stdin::Argument(name) => {
            let input = read()?.ok_or_else(|| {
                let message =
                    format!("`{}` reads one JSON object from stdin, and there is none", definition.spec.verb);
                Error::new(Code::Usage, message, format!("For example: {}", definition.spec.example))
            })?;
            arguments.insert(name.to_owned(), input);
            Ok(true)
        }
        Stdin::Arguments => {
            let schema = definition.input_schema();
            let mut required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
            let is_needed = required.any(|name| !arguments.contains_key(name.as_str().unwrap_or_default()));
            let is_bare = arguments.keys().all(|name| name == "allowSecrets");
            if io::stdin().is_terminal() || !(is_needed || is_bare && is_input_coming()) {
                return Ok(false);
            }
            match read()? {
                None => return Ok(false),
                Some(Value::Object(given)) => given.into_iter().for_each(|(name, value)| {
                    arguments.entry(name).or_insert(value);
                }),
                Some(_) => {
                    return Err(Error::invalid(
                        "stdin is not a JSON object",
                        "Give one object of arguments.",
                    ));
                }
            }
            Ok(true)
        }
    }
}

fn read() -> Result<Option<Value>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_INPUT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .context("read", Path::new("stdin"))?;
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(json::too_large("stdin"));
    }
    // PowerShell writes UTF-16.
    let decoded = encoding::decode(&bytes).ok();
    let text = decoded.as_deref().map_or(&*bytes, str::as_bytes);
    if text.trim_ascii().is_empty() { Ok(None) } else { json::parse(text, "stdin").map(Some) }
}
