//! Results to stdout, diagnostics to stderr.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use crate::commands::{Reply, Spec};
use crate::model::{Error, IoContext, Result};
use crate::text::escape;

pub fn reply(_spec: &Spec, reply: &Reply, wants_json: bool) -> Result<()> {
    let is_terminal = io::stdout().is_terminal();
    let text = match (reply.json(), reply.text()) {
        (Some(json), text) if wants_json || text.is_none() => {
            serde_json::to_string_pretty(json).map_err(Error::internal)? + "\n"
        }
        (_, text) if is_terminal => escape::terminal(text.unwrap_or_default()).into_owned(),
        (_, text) => text.unwrap_or_default().to_owned(),
    };
    print(&text)?;
    reply.notes().iter().for_each(|note| diagnostic("note", note));
    Ok(())
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    match write!(stdout, "{text}{line_end}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("write to", Path::new("stdout")),
    }
}

pub fn error(error: &Error, as_json: bool) {
    if as_json {
        let _ = writeln!(io::stderr(), "{}", error.to_json());
    } else {
        diagnostic(&format!("error[{}]", error.code().as_str()), error.message());
        diagnostic("hint", error.hint());
    }
}

pub fn diagnostic(label: &str, text: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", escape::terminal(text));
}
