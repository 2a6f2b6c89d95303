//! Arguments that come as JSON on stdin.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde_json::{Map, Value};

use crate::commands::{Entry, Stdin};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error, IoContext, Result};
use crate::text::{encoding, json};

/// How long a command that needs no input waits to see whether some is coming. A parent may hold the
/// pipe open and never write to it.
const OPTIONAL_INPUT_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 250_000_000 };

/// Adds to `arguments` what stdin gives, and says whether it gave anything.
pub fn complete(entry: &Entry, arguments: &mut Map<String, Value>) -> Result<bool> {
    match entry.spec.stdin {
        Stdin::Unused => Ok(false),
        Stdin::Argument(name) => {
            let input = read()?.ok_or_else(|| {
                let message =
                    format!("`{}` reads one JSON object from stdin, and there is none", entry.spec.verb);
                Error::new(Code::Usage, message, format!("For example: {}", entry.spec.example))
            })?;
            arguments.insert(name.to_owned(), input);
            Ok(true)
        }
        Stdin::Arguments => {
            let schema = entry.input_schema();
            let mut required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
            let is_needed = required.any(|name| !arguments.contains_key(name.as_str().unwrap_or_default()));
            let is_bare = arguments.keys().all(|name| name == "allowSecrets");
            let is_coming =
                || poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&OPTIONAL_INPUT_WAIT)) == Ok(1);
            if io::stdin().is_terminal() || !(is_needed || is_bare && is_coming()) {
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
